# Builds the C applications against an installed gst-cudavision.
CUDA ?= /usr/local/cuda
PACKAGES = gcv gstreamer-app-1.0
CPPFLAGS += -I$(CUDA)/include $(shell pkg-config --cflags $(PACKAGES))
LDLIBS += $(shell pkg-config --libs $(PACKAGES)) -L$(CUDA)/lib64 -L$(CUDA)/lib -lcudart_static -ldl -lrt -lpthread

all: read-metas match-on-stream
