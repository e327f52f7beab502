worldscan_check_suites()
