package io.lanework.kernels.internal.memory;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/**
 * Memory on Linux's transparent huge pages, which is quicker to touch first and to read at random. An arena cannot
 * supply it, because it touches its memory before we could ask. Needs native access.
 */
@SuppressWarnings("restricted")
final class HugePages {
    private static final long PAGE = 2 << 20;
    private static final int PROT_READ_WRITE = 0x3;
    private static final int MAP_PRIVATE_ANONYMOUS = 0x22;
    private static final int MADV_HUGEPAGE = 14;

    private static final MemorySegment MMAP = find("mmap");
    private static final MemorySegment MADVISE = find("madvise");
    private static final MemorySegment MUNMAP = find("munmap");

    /**
     * Calls any of the three, since each signature takes a new JVM tens of milliseconds to link. On 64-bit Linux, ints and pointers
     * travel in the registers of longs, and a function ignores those that it has no parameter for.
     */
    private static final MethodHandle DOWNCALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private HugePages() {}

    static MemorySegment allocate(long bytes, Arena arena) {
        long mapped = bytes + PAGE; // room to start on a page boundary; what is never touched costs nothing
        long start = call(MMAP, 0, mapped, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1);
        if (start == -1) {
            throw new OutOfMemoryError("the operating system refused " + bytes + " bytes of native memory");
        }
        MemorySegment memory = MemorySegment.ofAddress(start)
                .reinterpret(mapped, arena, _ -> call(MUNMAP, start, mapped, 0, 0, 0))
                .asSlice(-start & (PAGE - 1), bytes);
        call(MADVISE, memory.address(), bytes, MADV_HUGEPAGE, 0, 0); // a refusal leaves ordinary pages
        return memory;
    }

    /** Asks for the huge pages that lie wholly within some memory of at least two. */
    static void advise(MemorySegment memory) {
        MemorySegment pages = memory.asSlice(-memory.address() & (PAGE - 1));
        call(MADVISE, pages.address(), pages.byteSize() & -PAGE, MADV_HUGEPAGE, 0, 0);
    }

    private static MemorySegment find(String function) {
        return Linker.nativeLinker().defaultLookup().findOrThrow(function);
    }

    private static long call(MemorySegment function, long address, long bytes, long third, long fourth, long fifth) {
        try {
            return (long) DOWNCALL.invokeExact(function, address, bytes, third, fourth, fifth, 0L);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }
}
