package io.lanework.bench.sort;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.Objects;
import java.util.Optional;

/** Highway's vqsort, from the library that {@code LANEWORK_HIGHWAY} names, or else from the system's. */
@SuppressWarnings("restricted")
public final class Highway {
    private static final String LIBRARY =
            Objects.requireNonNullElse(System.getenv("LANEWORK_HIGHWAY"), "libhwy_contrib.so.1");

    /** What to tell someone who lacks the library. */
    public static final String REMEDY =
            LIBRARY + " cannot be loaded; install libhwy, or set LANEWORK_HIGHWAY to the path of libhwy_contrib";

    private Highway() {}

    /** Whether the library loads. */
    public static boolean isPresent() {
        return library().isPresent();
    }

    private static Optional<SymbolLookup> library() {
        try {
            return Optional.of(SymbolLookup.libraryLookup(LIBRARY, Arena.global()));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    /** Sorts native ints or longs in ascending order. */
    public static void sort(MemorySegment keys, int width) {
        call(width == Integer.BYTES ? Handles.INTS : Handles.LONGS, keys, width);
    }

    /** Sorts native pairs of a long value and, after it, an unsigned long key, by their keys. They must start on a multiple of 16. */
    static void sortPairs(MemorySegment pairs) {
        call(Handles.PAIRS, pairs, 2 * Long.BYTES);
    }

    private static void call(MethodHandle sort, MemorySegment keys, int width) {
        try {
            sort.invokeExact(keys, keys.byteSize() / width);
        } catch (Throwable e) {
            throw new IllegalStateException("vqsort failed", e);
        }
    }

    private static final class Handles {
        static final MethodHandle PAIRS = link("_ZN3hwy6VQSortEPNS_6K64V64EmNS_13SortAscendingE");
        static final MethodHandle INTS = link("_ZN3hwy6VQSortEPimNS_13SortAscendingE");
        static final MethodHandle LONGS = link("_ZN3hwy6VQSortEPlmNS_13SortAscendingE");

        private static MethodHandle link(String symbol) {
            SymbolLookup library = library().orElseThrow(() -> new IllegalStateException(REMEDY));
            return Linker.nativeLinker()
                    .downcallHandle(library.findOrThrow(symbol), FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG));
        }
    }
}
