file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
worldscan_layer(ws_partition ${sources})
