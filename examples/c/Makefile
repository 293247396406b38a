# make                  builds for this machine's GPU, or else for gfx90a
# make ARCH=gfx942 run  builds for another processor, and runs
GCNRT ?= gcnrt
CC = "$(GCNRT)" cc $(if $(ARCH),--offload-arch=$(ARCH))
CFLAGS ?= -O2 -Wall
LDLIBS = -lm

heat: heat.o

run: heat
	"$(GCNRT)" run ./heat heat.ppm

clean:
	$(RM) heat heat.o heat.ppm

.PHONY: run clean
