package io.lanework.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.lanework.kernels.Simd;
import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Twins;
import java.util.List;
import java.util.ServiceLoader;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** This module alone has all the others, and its tests run under the default {@code auto}. */
class WarmUpTest {
    @Test
    @Tag("long")
    void reachesVectorsInEveryModule() {
        assumeTrue(Simd.vectorBits() > 0, Simd.describe());
        Simd.warmUp();
        List<KernelCatalog> catalogs = ServiceLoader.load(KernelCatalog.class).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
        assertThat(catalogs)
                .extracting(catalog -> catalog.getClass().getName().split("\\.", -1)[2])
                .contains("kernels", "radix", "sort", "hash", "joins");
        assertThat(catalogs.stream().flatMap(catalog -> catalog.kernels().stream()))
                .filteredOn(Twins::isSupported)
                .allMatch(Twins::runsVectors);
    }
}
