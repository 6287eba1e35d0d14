// Exceptions through destructors, with templates, virtual functions and thread-local objects.
#include <cstdio>
#include <exception>

struct Failure : std::exception {
	int code;
	explicit Failure(int code) : code(code) {}
	const char *what() const noexcept override { return "failure"; }
};

thread_local int depth = 1;

struct Guard {
	Guard() { depth *= 2; }
	~Guard() { depth += 1; }
};

extern "C" __attribute__((noinline)) int located(int n) { return n + depth; } // addr2line must find this line

template <int N> __attribute__((noinline)) double descend(double x) {
	Guard guard;
	if constexpr (N == 0) {
		if (x > 0) throw Failure(located(x));
		return x;
	} else {
		return descend<N - 1>(x * 2) + x;
	}
}

inline int &calls() {
	static int count = depth;
	return count;
}

int main(int argc, char **) {
	double kept = argc * 1.5;
	try {
		try {
			descend<3>(argc);
		} catch (int) {
			return 1;
		} catch (...) {
			calls()++;
			throw;
		}
	} catch (const Failure &e) {
		std::printf("%s %d %d %d %g\n", e.what(), e.code, depth, calls(), kept);
	}
}
