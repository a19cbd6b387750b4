package io.lanework.kernels;

import io.lanework.kernels.internal.jit.KernelCatalog;
import io.lanework.kernels.internal.jit.KernelDispatch;
import io.lanework.kernels.internal.jit.Platform;
import io.lanework.kernels.internal.jit.WarmUp;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/**
 * Tells which kernels run on vectors in this JVM, and warms them up.
 *
 * <p>Vectors need {@code --add-modules jdk.incubator.vector} and the C2 compiler. Two system properties are read once:
 *
 * <ul>
 *   <li>{@code lanework.simd}. Under {@code auto}, the default, a kernel's scalar twin does the work until C2 has
 *       compiled the vector code, which is very slow before that. {@code required} always runs vector code, or throws
 *       {@link IllegalStateException}. {@code scalar} never runs it.
 *   <li>{@code lanework.vectorBits}: 128, 256 or 512. The default is the widest that the CPU offers.
 * </ul>
 *
 * <p>Warming up is optional: kernels that are in use warm up by themselves, within a second or a few of work. A warm-up
 * moves that cost to a time of the caller's choice. Any number of warm-ups and other calls may run at once.
 */
public final class Simd {
    private Simd() {}

    /** {@return the path, the vector width, the reason and how many kernels run vectors now, in a line meant for people} */
    public static String describe() {
        return Platform.current() + "; " + status();
    }

    /** {@return the width of the vectors that warm kernels use, or 0 on the scalar path} */
    public static int vectorBits() {
        return Platform.current().bits();
    }

    /** {@return the present state of each kernel of the given groups, or of all groups if none is given} */
    public static SimdStatus status(KernelGroup... groups) {
        return new SimdStatus(KernelCatalog.kernels(orAll(groups)).stream()
                .map(KernelDispatch::status)
                .toList());
    }

    /**
     * Exercises the vector kernels of every Lanework module present until they are compiled, so that later calls run at
     * full speed. The first call takes some seconds, on the calling thread, and longer on a busy machine. A kernel that the
     * JVM does not compile stays scalar, which is logged, and {@link #status} tells the outcome. An interrupt ends the
     * warm-up early, and leaves the thread's interrupt status set.
     */
    public static void warmUp() {
        warmUpFor();
    }

    /**
     * As {@link #warmUp()}, but only for the given groups, or for all if none is given.
     *
     * @return the state of their kernels afterwards. None is {@link KernelState#COLD} unless the thread was interrupted.
     */
    public static SimdStatus warmUpFor(KernelGroup... groups) {
        return warmUp(orAll(groups), () -> false);
    }

    /**
     * Runs {@link #warmUpFor} as one task on {@code executor}. Calls made meanwhile do not wait for it, and each kernel
     * changes to vectors as soon as it is ready.
     *
     * @return the outcome to come. Cancelling it ends the warm-up early.
     * @throws java.util.concurrent.RejectedExecutionException if the executor refuses the task
     */
    public static CompletableFuture<SimdStatus> warmUpAsync(Executor executor, KernelGroup... groups) {
        Objects.requireNonNull(executor, "executor");
        List<KernelGroup> wanted = orAll(groups);
        CompletableFuture<SimdStatus> outcome = new CompletableFuture<>();
        return outcome.completeAsync(() -> warmUp(wanted, outcome::isDone), executor);
    }

    private static SimdStatus warmUp(List<KernelGroup> groups, BooleanSupplier cancelled) {
        WarmUp.run(groups, cancelled);
        return status(groups.toArray(KernelGroup[]::new));
    }

    private static List<KernelGroup> orAll(KernelGroup[] groups) {
        return List.of(Objects.requireNonNull(groups, "groups").length == 0 ? KernelGroup.values() : groups);
    }
}
