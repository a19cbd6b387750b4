package io.lanework.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanework.kernels.KernelState;
import io.lanework.kernels.KernelStatus;
import io.lanework.kernels.Simd;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** This module alone has all the others, and its tests run under the default {@code auto}. */
@Tag("slow")
class WarmUpTest {
    @Test
    void reachesVectorsInEveryModule() {
        assumeTrue(Simd.vectorBits() > 0, Simd.describe());
        Simd.warmUp();

        assertThat(Simd.status().kernels())
                .filteredOn(kernel -> kernel.state() != KernelState.VECTOR)
                .allMatch(kernel -> kernel.state() == KernelState.UNSUPPORTED);
        assertThat(Simd.status().kernels(KernelState.VECTOR))
                .extracting(KernelStatus::name)
                .contains("int scan", "int digits", "Int sort", "Bloom filter", "string comparison");
    }
}
