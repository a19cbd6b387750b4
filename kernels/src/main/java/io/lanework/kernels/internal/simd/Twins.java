package io.lanework.kernels.internal.simd;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A scalar kernel, its vector twin, and the choice between them. Both keep no state, so a caller may pick anew for each
 * batch.
 *
 * <p>Until C2 has compiled it, vector code is many times slower than scalar code. So in {@code auto} mode the scalar
 * kernel does the work, and each row that it handles earns the vector kernel a little time to practise on a {@link
 * Drill}. The vector kernel takes over once it keeps up there.
 */
public final class Twins<K> {
    /** Rows before the first practice, which pays for loading the Vector API. Short programs never pay. */
    private static final long ROWS_BEFORE_PRACTICE = 1 << 25;

    /** A warm-up ends this long after the last kernel took over, since one may never keep up on some CPU. */
    private static final long PATIENCE_NANOS = 5_000_000_000L;

    private static volatile boolean warmedUp;

    private final String name;
    private final K scalar;
    private final Supplier<K> vector;
    private final Drill.Routine<K> routine;
    private final Need[] needs;
    private final ReentrantLock practising = new ReentrantLock();

    // These two are read and written without the lock. A stale value only delays the switch.
    private @Nullable K settled;
    private long credit = -ROWS_BEFORE_PRACTICE;

    private @Nullable Mode mode;
    private @Nullable Drill<K> drill;

    /** @param vector must be a lambda: a constructor reference would load vector classes that may be absent */
    public Twins(String name, K scalar, Supplier<K> vector, Drill.Routine<K> routine, Need... needs) {
        this.name = name;
        this.scalar = scalar;
        this.vector = vector;
        this.routine = routine;
        this.needs = needs;
    }

    /** Returns the kernel that should handle the next {@code rows} rows. */
    public K pick(long rows) {
        K kernel = settled;
        return kernel != null ? kernel : pickWhileCold(rows);
    }

    /** Whether {@link #pick} has handed out the vector kernel, and will from now on. */
    public boolean runsVectors() {
        K kernel = settled;
        return kernel != null && kernel.getClass() != scalar.getClass();
    }

    /** Makes {@link #pick} decide anew, so that a test can tell whether the code it runs calls that. */
    public void forget() {
        settled = null;
    }

    /** Whether this hardware has all that the vector kernel needs. */
    public boolean isSupported() {
        Platform platform = Platform.current();
        return platform.bits() > 0 && Arrays.stream(needs).allMatch(platform::has);
    }

    private K pickWhileCold(long rows) {
        if (mode == null) {
            mode = Mode.current();
        }
        if (mode != Mode.AUTO) {
            K kernel = mode == Mode.REQUIRED ? vector.get() : scalar;
            settled = kernel;
            return kernel;
        }
        credit += rows;
        if (credit > 0) {
            practise();
        }
        return scalar;
    }

    /** Practises for one round, and returns whether that is over for good. */
    private boolean practise() {
        if (!practising.tryLock()) {
            return false;
        }
        try {
            if (!isSupported()) {
                settled = scalar;
                return true;
            }
            if (drill == null) {
                drill = new Drill<>(routine, scalar, vector.get());
            }
            // A row takes about a nanosecond, so practice starts at a third of the time. The share shrinks, which
            // bounds the loss on a JVM that never compiles the kernel.
            long nanos = drill.round();
            credit = Math.min(credit, ROWS_BEFORE_PRACTICE) - nanos * (2 + drill.totalNanos() / 1_000_000_000);
            if (drill.isPassed()) {
                settled = drill.vector();
            }
            return drill.isPassed();
        } finally {
            practising.unlock();
        }
    }

    /** Whether plain code may do a cold JVM's work in place of the kernels: nobody has asked for those. */
    public static boolean allowsStandIns() {
        return !warmedUp && Mode.current() != Mode.REQUIRED;
    }

    /** Practises all kernels in turn, so that C2 compiles one while the others run. */
    public static void warmUp(List<Twins<?>> kernels) {
        warmedUp = true;
        List<Twins<?>> cold = new ArrayList<>(kernels);
        long lastProgress = System.nanoTime();
        while (!cold.isEmpty()
                && System.nanoTime() - lastProgress < PATIENCE_NANOS
                && !Thread.currentThread().isInterrupted()) {
            if (cold.removeIf(Twins::practise)) {
                lastProgress = System.nanoTime();
            }
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
