CFLAGS += $(shell pkg-config --cflags triarch)
LDLIBS += $(shell pkg-config --libs triarch)

ranks: ranks.c
