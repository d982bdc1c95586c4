// The functions that the benchmarks look up in the shared library.

#include <algorithm>

#include "job.hpp"

#pragma GCC visibility push(default)
extern "C" {

Job* job_new(const char* library, const char* job, size_t len, const float* const* inputs) {
    Request request{job, len, inputs};
    Job* found = glm_job(library, request);
    return found ? found : eigen_job(library, request);
}

void job_run(Job* job) { job->run(); }

// Writes the first `capacity` numbers of the results, and returns how many there are in all.
size_t job_results(const Job* job, float* numbers, size_t capacity) {
    std::vector<float> results = job->results();
    std::copy_n(results.begin(), std::min(capacity, results.size()), numbers);
    return results.size();
}

void job_delete(Job* job) { delete job; }
}
#pragma GCC visibility pop
