package io.lanework.bench;

import io.lanework.kernels.Simd;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * The settings of every benchmark. Each subclass times Lanework and its peers on the same seeded input, takes its size
 * from a parameter {@code log2Rows}, and checks its answer when it is torn down.
 */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(
        value = 1,
        jvmArgsPrepend = {Timed.VECTOR_MODULE, Timed.NATIVE_ACCESS, Timed.PEERS_USE_UNSAFE, Timed.ARROW_OPENS_BUFFERS})
public abstract class Timed {
    // The README's flags.
    public static final String VECTOR_MODULE = "--add-modules=jdk.incubator.vector";
    public static final String NATIVE_ACCESS = "--enable-native-access=ALL-UNNAMED";

    /** Only silences a warning about JMH and some peers. */
    public static final String PEERS_USE_UNSAFE = "--sun-misc-unsafe-memory-access=allow";

    /** Arrow Java needs this. */
    public static final String ARROW_OPENS_BUFFERS = "--add-opens=java.base/java.nio=ALL-UNNAMED";

    /** A system property that says that this JVM times a peer. */
    public static final String IS_PEER = "lanework.bench.peer";

    protected static final long SEED = 20261225;

    /** Lanework runs in its default mode, so its steady state follows a warm-up. */
    @Setup
    public final void warmUpKernels() {
        if (!Boolean.getBoolean(IS_PEER)) {
            Simd.warmUpFor(Objects.requireNonNull(getClass().getAnnotation(WarmsUp.class))
                    .value());
        }
    }

    protected static void check(boolean right, String what) {
        if (!right) {
            throw new IllegalStateException("wrong answer: " + what);
        }
    }
}
