CFLAGS = -O3 -Werror -Rpass=loopx
app: main.o kernel.o accessors.o off.o plain.o preprocessed.o
	$(CC) $(CFLAGS) $^ -o $@
%.o: %.s
	$(CC) $(CFLAGS) -c $< -o $@
%.o: %.S
	$(CC) $(CFLAGS) -c $< -o $@
