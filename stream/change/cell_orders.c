#include "stream/change/cell_orders.h"

typedef struct making {
    ws_job job;
    ws_cell_orders *orders;
    ws_cell_order *order;
    ws_cell *cell;
} making;

static void make(ws_job *job, ws_worker *worker)
{
    making *own = (making *)job;
    ws_cell cell;
    ws__arena_reset(&worker->scratch);
    if (own->order->make(own->order, &worker->scratch, &cell, &job->failure) == WS_OK &&
        !(own->cell = ws__cell_clone(&cell)))
        (void)WS_OUT_OF_MEMORY(&job->failure);
}

static void finish(ws_job *job)
{
    making *own = (making *)job;
    ws_cell_orders *orders = own->orders;
    if (orders->failure.status == WS_OK)
        orders->failure = job->failure;
    orders->made++;
    if (orders->failure.status == WS_OK && !ws__cell_is_blank(own->cell)) {
        ws__import_cell(orders->writer, own->cell);
        ws__store_put_recipe(orders->writer->store, orders->writer->map,
                             ws__cell_key(own->cell->x, own->cell->y), own->order->recipe);
    }
    free(own->cell);
    free(own->order);
    free(own);
}

static ws_status checked(const ws_cell_orders *orders, ws_error *error)
{
    if (orders->failure.status != WS_OK)
        return WS_FAIL(error, orders->failure.status, "%s", orders->failure.message);
    return ws__store_check(orders->writer->store, error);
}

static ws_status submit(ws_cell_orders *orders, ws_cell_order *order, ws_error *error)
{
    orders->own.store = orders->writer->store;
    ws_status status =
        orders->pool ? WS_OK : ws__pool_open(NULL, orders->threads - 1, &orders->own, &orders->pool, error);
    making *job = status == WS_OK ? malloc(sizeof *job) : NULL;
    if (!job) {
        free(order);
        return status == WS_OK ? WS_OUT_OF_MEMORY(error) : status;
    }
    *job = (making){{.run = make, .finish = finish}, orders, order, NULL};
    ws__pool_submit(orders->pool, &job->job);
    ws__pool_wait(orders->pool, 2 * (orders->threads - 1));
    return WS_OK;
}

ws_status ws__order_cell(ws_cell_orders *orders, ws_cell_order *order, ws_error *error)
{
    ws_cell place = {.x = order->x, .y = order->y, .side = orders->cell_side};
    ws__arena_reset(&orders->own.scratch);
    if (ws__keep_cell(orders->writer, place, order->recipe, &orders->own.scratch))
        free(order);
    else
        WS_TRY(submit(orders, order, error));
    return checked(orders, error);
}

ws_status ws__wait_for_orders(ws_cell_orders *orders, ws_error *error)
{
    if (orders->pool)
        ws__pool_wait(orders->pool, 0);
    return checked(orders, error);
}

void ws__cell_orders_free(ws_cell_orders *orders)
{
    if (orders->pool)
        ws__pool_close(orders->pool);
    ws__worker_free(&orders->own);
}
