package io.lanework.kernels.internal.jit;

import io.lanework.kernels.KernelGroup;
import java.util.List;
import java.util.ServiceLoader;

/** The service by which a module lists its kernels, so that they can be warmed up and reported. */
public interface KernelCatalog {
    /** Returns those of this module's kernels that the work of {@code group} runs on. Each is in some group. */
    List<KernelDispatch<?>> kernels(KernelGroup group);

    /**
     * Does some of the work of {@code group} on made-up data, once its kernels are warm, so that the JVM compiles the code
     * that calls them as well.
     */
    default void rehearse(KernelGroup group) {}

    /** Returns the catalog of each module present. */
    static List<KernelCatalog> all() {
        return ServiceLoader.load(KernelCatalog.class, KernelCatalog.class.getClassLoader()).stream()
                .map(ServiceLoader.Provider::get)
                .toList();
    }

    /** Returns the kernels of some groups in all modules, each once. */
    static List<KernelDispatch<?>> kernels(List<KernelGroup> groups) {
        return all().stream()
                .flatMap(catalog -> groups.stream().flatMap(group -> catalog.kernels(group).stream()))
                .distinct()
                .toList();
    }
}
