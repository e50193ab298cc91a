#pragma once

#include <functional>

#include "core/device.h"
#include "core/types.h"

namespace sonant {

// The threads that a parallel loop started here would get: OMP_NUM_THREADS, by default every core; 1 inside a loop.
int thread_count();

// Calls work(item) for each item in [0, count), handing items to threads as they come free. If some throw, the rest
// are abandoned and the exception of the lowest item is rethrown. Loops started inside `work` run on its own thread,
// unless there is only one item.
void parallel_items(Index count, const std::function<void(Index)>& work);

// For items that compute on `device`: in parallel on the CPU, and in turn on a card, which one thread drives.
void parallel_items(Device device, Index count, const std::function<void(Index)>& work);

// Gives each thread one stretch [begin, end) of [0, count), no shorter than `grain`. `work` must not throw.
void parallel_ranges(Index count, Index grain, const std::function<void(Index begin, Index end)>& work);

// Lowers the calling thread's thread_count() to the CPU quota of its container, unless OMP_NUM_THREADS is set.
void limit_threads_to_cpu_quota();

// Call it first in `main`. By default an idle OpenMP thread spins for milliseconds, on a core that the thread it waits
// for may need: beside one other busy program, that makes a step of many small loops ten times slower. libgomp reads
// its limit only as it is loaded, so unless the user has set one, this sets it and starts the program again.
void restart_with_brief_spinning(char** arguments);

// Makes this thread, and those that it starts later, treat denormal numbers as zero: some processors take a hundred
// times longer over them.
void flush_denormals();

// Keeps the calling thread's loops to itself, for a background thread that must not compete with the step.
void stay_on_one_thread();

}  // namespace sonant
