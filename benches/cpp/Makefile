# Builds GLM and Eigen as peers: `make OUT=folder [ARCH=-march=native]` leaves folder/peers.so.
OUT ?= ../../target/cpp
# Rust's `sqrt` sets no errno either. Where it must, no loop with one is vectorized.
FLAGS = -std=c++20 -O3 -DNDEBUG -fno-math-errno -fPIC -fvisibility=hidden $(ARCH)
EIGEN ?= /usr/include/eigen3

$(OUT)/peers.so: $(patsubst %.cpp,$(OUT)/%.o,$(wildcard *.cpp))
	$(CXX) -shared $^ -o $@

$(OUT)/%.o: %.cpp $(wildcard *.hpp) Makefile
	mkdir -p $(OUT)
	$(CXX) $(FLAGS) -isystem $(EIGEN) -c $< -o $@
