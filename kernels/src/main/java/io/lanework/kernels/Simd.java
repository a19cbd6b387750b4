package io.lanework.kernels;

import io.lanework.kernels.internal.simd.KernelCatalog;
import io.lanework.kernels.internal.simd.Platform;
import io.lanework.kernels.internal.simd.Twins;
import java.util.ServiceLoader;

/**
 * Tells whether kernels run on vectors in this JVM, and why.
 *
 * <p>Vectors need {@code --add-modules jdk.incubator.vector} and the C2 compiler. Two system properties are read once:
 *
 * <ul>
 *   <li>{@code lanework.simd}. Under {@code auto}, the default, a kernel's scalar twin does the work until C2 has
 *       compiled the vector code, which is very slow before that. {@code required} always runs vector code, or throws
 *       {@link IllegalStateException}. {@code scalar} never runs it.
 *   <li>{@code lanework.vectorBits}: 128, 256 or 512. The default is the widest that the CPU offers.
 * </ul>
 */
public final class Simd {
    private Simd() {}

    /** {@return the path, the vector width and the reason, in a line meant for people} */
    public static String describe() {
        return Platform.current().toString();
    }

    /** {@return the width of the vectors that warm kernels use, or 0 on the scalar path} */
    public static int vectorBits() {
        return Platform.current().bits();
    }

    /**
     * Exercises the vector kernels of every Lanework module present until they are compiled, so that later calls run at
     * full speed. The first call takes some seconds, on the calling thread. Calling it is optional: kernels that are in
     * use warm up by themselves. A kernel that does not come to keep up with its scalar twin stays scalar.
     */
    public static void warmUp() {
        Twins.warmUp(ServiceLoader.load(KernelCatalog.class, Simd.class.getClassLoader()).stream()
                .flatMap(catalog -> catalog.get().kernels().stream())
                .toList());
    }
}
