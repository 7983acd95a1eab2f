CFLAGS = -Werror
app: main.o kernel.o accessors.o off.o plain.o preprocessed.o
	$(CC) $(CFLAGS) $^ -o $@
%.o: %.c
	$(CC) $(CFLAGS) -O3 -Rpass=loopx -c $< -o $@
%.o: %.s
	$(CC) $(CFLAGS) -c $< -o $@
%.o: %.S
	$(CC) $(CFLAGS) -c $< -o $@
