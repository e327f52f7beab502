file(GLOB sources CONFIGURE_DEPENDS *.c budget/*.c reach/*.c sight/*.c view/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.c)
worldscan_layer(ws_metrics ${sources} ${kernels})

# The kernels are built once more for AVX2, and ws__kernels chooses at run time.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
    worldscan_layer(ws_metrics_avx2 ${kernels})
    target_compile_options(ws_metrics_avx2 PRIVATE -mavx2 -mbmi -mbmi2 -mlzcnt -mpopcnt)
    target_compile_definitions(ws_metrics_avx2 PRIVATE WS_KERNEL_VARIANT=avx2)
    target_compile_definitions(ws_metrics PRIVATE WS_HAS_AVX2_KERNELS)
endif()
