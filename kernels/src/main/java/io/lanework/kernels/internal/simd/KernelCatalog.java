package io.lanework.kernels.internal.simd;

import java.util.List;

/** The service by which a module lists its kernels for warming up. */
public interface KernelCatalog {
    List<Twins<?>> kernels();
}
