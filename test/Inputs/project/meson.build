project('app', 'c', default_options: ['werror=true', 'c_args=-Rpass=loopx'])
# DOCUMENTED
executable('app', 'main.c', 'kernel.c', 'accessors.c', 'off.c', 'preprocessed.S',
           dependencies: loopx)
