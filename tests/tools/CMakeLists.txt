worldscan_python_suites(cli)

# Libraries that test_slurm.py preloads.
foreach(name named_localhost held_rename)
    add_library(${name} MODULE preload/${name}.c)
endforeach()
