package io.lanework.bench.cliffs;

import io.lanework.kernels.internal.exec.TaskGroup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An executor that plays a core for each of a workspace's threads, all on the caller's thread. Each core has a clock. A task goes to the core
 * that is free first, as it would on a real machine, and a phase ends with its last task. What runs outside the phases is serial.
 * Memory bandwidth and contention are left out.
 */
final class SimulatedCores implements Executor {
    /**
     * Tasks that ran side by side, and the serial work before them.
     *
     * @param work that of all its tasks
     * @param span the time from its start to the end of its last task
     */
    record Phase(String name, long serialBefore, int tasks, long work, long span) {}

    /** The phases of one call. The last has no tasks, and stands for the serial work at the end. */
    record Timeline(List<Phase> phases) {
        long serial() {
            return phases.stream().mapToLong(Phase::serialBefore).sum();
        }

        long work() {
            return serial() + phases.stream().mapToLong(Phase::work).sum();
        }

        /** The call's time on the simulated cores: its critical path. */
        long span() {
            return serial() + phases.stream().mapToLong(Phase::span).sum();
        }
    }

    private final LongSupplier clock;
    private List<Phase> phases = new ArrayList<>();
    private @Nullable TaskGroup last;
    private long serialSince;
    private boolean inPhase;

    /** @param clock the work that this thread has done so far, in any unit */
    SimulatedCores(LongSupplier clock) {
        this.clock = clock;
    }

    /** Runs a call whose workspace has this executor. */
    Timeline record(Runnable call) {
        phases = new ArrayList<>();
        serialSince = clock.getAsLong();
        call.run();
        phases.add(new Phase("the end", clock.getAsLong() - serialSince, 0, 0, 0));
        last = null;
        return new Timeline(phases);
    }

    /** A group comes once for each helper. One that a task starts gets no help, since the other cores may be busy. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public void execute(Runnable helper) {
        if (inPhase || helper == last) {
            return;
        }
        long serial = clock.getAsLong() - serialSince;
        last = (TaskGroup) helper;
        inPhase = true;
        try {
            phases.add(play(last, serial));
        } finally {
            inPhase = false;
        }
        serialSince = clock.getAsLong();
    }

    private Phase play(TaskGroup group, long serialBefore) {
        List<TaskGroup.Member> cores =
                Stream.generate(() -> group.new Member()).limit(group.threads()).toList();
        long[] busyUntil = new long[cores.size()];
        for (int tasks = 0; ; tasks++) {
            int free = 0;
            for (int core = 1; core < busyUntil.length; core++) {
                free = busyUntil[core] < busyUntil[free] ? core : free;
            }
            long start = clock.getAsLong();
            if (!cores.get(free).runNext()) {
                return new Phase(
                        caller(),
                        serialBefore,
                        tasks,
                        Arrays.stream(busyUntil).sum(),
                        Arrays.stream(busyUntil).max().orElseThrow());
            }
            busyUntil[free] += clock.getAsLong() - start;
        }
    }

    private static String caller() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(frame -> !frame.getClassName().matches(".*\\.(exec|cliffs)\\..*"))
                        .map(frame -> frame.getClassName().replaceAll(".*\\.", "") + "." + frame.getMethodName())
                        .findFirst()
                        .orElseThrow());
    }
}
