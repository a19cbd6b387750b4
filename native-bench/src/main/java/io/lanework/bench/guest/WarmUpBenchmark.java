package io.lanework.bench.guest;

import io.lanework.kernels.KernelGroup;
import io.lanework.kernels.KernelState;
import io.lanework.kernels.Simd;
import io.lanework.kernels.SimdStatus;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;

/** A warm-up in a new JVM. */
public class WarmUpBenchmark extends InNewJvm {
    /** {@code ALL}, or a {@link KernelGroup}. */
    @Param({"ALL", "SORTS", "JOINS"})
    public String group;

    /** Has no effect; every benchmark takes it. */
    @Param("0")
    public int log2Rows;

    @Benchmark
    public void warmUp() {
        SimdStatus reached = group.equals("ALL") ? Simd.warmUpFor() : Simd.warmUpFor(KernelGroup.valueOf(group));
        if (!reached.kernels(KernelState.GIVEN_UP).isEmpty()) {
            throw new IllegalStateException("wrong answer: " + reached.kernels(KernelState.GIVEN_UP));
        }
    }
}
