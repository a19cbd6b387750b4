package io.lanework.kernels.internal.jit;

import io.lanework.kernels.KernelState;
import io.lanework.kernels.KernelStatus;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Chooses between a vector kernel and its scalar twin, which gives the same results. Both keep no state, so a caller may pick anew for each
 * batch.
 *
 * <p>Until C2 has compiled it, vector code is many times slower than scalar code. So in {@code auto} mode the scalar
 * kernel does the work while the vector kernel warms up on a {@link KernelWarmUp}, when {@link HandOverPolicy} or a {@link WarmUp} gives
 * it time. The vector kernel takes over once it is compiled.
 */
public final class KernelDispatch<K> {
    private final String name;
    private final K scalar;
    private final Supplier<K> vector;
    private final KernelWarmUp.Routine<K> routine;
    private final CpuFeature[] needs;

    /** The kernel that runs for good. A thread that sees a stale null only runs the scalar kernel once more. */
    private @Nullable K settled;

    /** The kernel that a mode other than {@code auto} has picked. */
    private @Nullable K forced;

    /** How its warm-up ended, once it has. */
    private volatile @Nullable KernelStatus outcome;

    /** Guarded by the lock of {@link WarmUpScheduler}. */
    private @Nullable KernelWarmUp<K> warmUp;

    /** The time that the scalar kernel has worked in place of the vector kernel, as {@link HandOverPolicy} counts it. */
    long scalarNanos;

    /** @param vector must be a lambda: a constructor reference would load vector classes that may be absent */
    public KernelDispatch(
            String name, K scalar, Supplier<K> vector, KernelWarmUp.Routine<K> routine, CpuFeature... needs) {
        this.name = name;
        this.scalar = scalar;
        this.vector = vector;
        this.routine = routine;
        this.needs = needs;
    }

    /** Returns the kernel that should handle the next {@code rows} rows. They are 0 for a method that both twins share. */
    public K pick(long rows) {
        K kernel = settled;
        return kernel != null ? kernel : pickWhileCold(rows);
    }

    private K pickWhileCold(long rows) {
        Inlining.standAlone();
        boolean prepared = ProfiledPredicates.prepare();
        SimdMode mode = SimdMode.current();
        if (mode == SimdMode.AUTO) {
            HandOverPolicy.beginBatch(this, rows);
            K kernel = settled;
            return kernel != null ? kernel : scalar;
        }
        K kernel = forced;
        if (kernel == null) {
            kernel = mode == SimdMode.REQUIRED ? requiredVector() : scalar;
            forced = kernel;
        }
        if (prepared) {
            settled = kernel;
        }
        return kernel;
    }

    private K requiredVector() {
        try {
            Platform.current();
            return vector.get();
        } catch (LinkageError e) {
            throw SimdMode.refusal(Platform.unlinkable(e), e);
        }
    }

    /** Whether {@link #pick} has handed out the vector kernel, and will from now on. */
    public boolean runsVectors() {
        K kernel = forced != null ? forced : settled;
        return kernel instanceof VectorKernel;
    }

    /** Makes this kernel cold again, so that a test can tell whether the code it runs picks it, or watch it change over. */
    public void forget() {
        outcome = null;
        settled = null;
        forced = null;
        warmUp = null;
        scalarNanos = 0;
    }

    /** Lets a test choose the twin, at any moment and in any mode that has vectors. */
    public void choose(boolean vectors) {
        settled = vectors ? vector.get() : scalar;
    }

    /** Whether this JVM and its hardware have all that the vector kernel needs. */
    public boolean isSupported() {
        return obstacle() == null;
    }

    private @Nullable String obstacle() {
        Platform platform = Platform.current();
        if (platform.bits() == 0) {
            return platform.reason();
        }
        for (CpuFeature need : needs) {
            if (!platform.has(need)) {
                return "the JVM has no instructions for "
                        + need.name().toLowerCase(Locale.ROOT).replace('_', ' ') + " at " + platform.vectors();
            }
        }
        return null;
    }

    public KernelStatus status() {
        String obstacle = obstacle();
        KernelStatus ended = outcome;
        if (SimdMode.current() == SimdMode.REQUIRED) {
            return new KernelStatus(name, KernelState.VECTOR, SimdMode.REQUIRED.toString());
        }
        if (obstacle != null) {
            return new KernelStatus(name, KernelState.UNSUPPORTED, obstacle);
        }
        return ended != null ? ended : new KernelStatus(name, KernelState.COLD, "not used enough yet, nor warmed up");
    }

    boolean needsWarmUp() {
        return outcome == null;
    }

    /** The calls that the vector kernel has warmed up. */
    int warmUpCalls() {
        return warmUp == null ? 0 : warmUp.calls();
    }

    /** Warms up for one round, and returns whether the vector kernel took over. */
    boolean warmUp(WarmUpData data) {
        String obstacle = obstacle();
        if (obstacle != null) {
            stayScalar(KernelState.UNSUPPORTED, obstacle);
            return false;
        }
        if (warmUp == null) {
            warmUp = new KernelWarmUp<>(routine, scalar, vector.get());
        }
        if (!warmUp.round(data)) {
            return false;
        }
        settled = warmUp.vector();
        outcome = new KernelStatus(name, KernelState.VECTOR, "compiled");
        return true;
    }

    /** Ends the warm-up. Under {@code required}, the vector kernel runs all the same. */
    void stayScalar(KernelState state, String reason) {
        if (SimdMode.current() != SimdMode.REQUIRED) {
            settled = scalar;
        }
        outcome = new KernelStatus(name, state, reason);
    }

    @Override
    public String toString() {
        return name;
    }
}
