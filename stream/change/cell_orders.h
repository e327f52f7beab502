/* The cells that a reader orders: kept if the world has them from the same recipe, else made on the workers.
 */
#ifndef WS_CELL_ORDERS_H
#define WS_CELL_ORDERS_H

#include "partition/import/makers.h"
#include "stream/change/cell_writer.h"
#include "stream/pool.h"

typedef struct ws_cell_orders {
    ws_cell_writer *writer;
    uint32_t cell_side, threads;
    uint64_t made;

    ws_pool *pool; /* from the first order that must be made */
    ws_worker own;
    ws_error failure; /* the first */
} ws_cell_orders;

/* As `order` and `wait` of ws_cell_makers. */
ws_status ws__order_cell(ws_cell_orders *orders, ws_cell_order *order, ws_error *error);
ws_status ws__wait_for_orders(ws_cell_orders *orders, ws_error *error);

void ws__cell_orders_free(ws_cell_orders *orders);

#endif
