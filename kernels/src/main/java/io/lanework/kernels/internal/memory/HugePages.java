package io.lanework.kernels.internal.memory;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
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

    private static final MethodHandle MMAP =
            link("mmap", ADDRESS, ADDRESS, JAVA_LONG, JAVA_INT, JAVA_INT, JAVA_INT, JAVA_LONG);
    private static final MethodHandle MADVISE = link("madvise", JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
    private static final MethodHandle MUNMAP = link("munmap", JAVA_INT, ADDRESS, JAVA_LONG);

    private HugePages() {}

    static MemorySegment allocate(long bytes, Arena arena) {
        long mapped = bytes + PAGE; // room to start on a page boundary; what is never touched costs nothing
        MemorySegment start =
                (MemorySegment) call(MMAP, MemorySegment.NULL, mapped, PROT_READ_WRITE, MAP_PRIVATE_ANONYMOUS, -1, 0L);
        if (start.address() == -1) {
            throw new OutOfMemoryError("the operating system refused " + bytes + " bytes of native memory");
        }
        MemorySegment memory = start.reinterpret(mapped, arena, all -> call(MUNMAP, all, mapped))
                .asSlice(-start.address() & (PAGE - 1), bytes);
        call(MADVISE, memory, bytes, MADV_HUGEPAGE); // a refusal leaves ordinary pages
        return memory;
    }

    /** Asks for the huge pages that lie wholly within some memory of at least two. */
    static void advise(MemorySegment memory) {
        MemorySegment pages = memory.asSlice(-memory.address() & (PAGE - 1));
        call(MADVISE, pages, pages.byteSize() & -PAGE, MADV_HUGEPAGE);
    }

    private static MethodHandle link(String name, MemoryLayout result, MemoryLayout... parameters) {
        Linker linker = Linker.nativeLinker();
        return linker.downcallHandle(
                linker.defaultLookup().findOrThrow(name), FunctionDescriptor.of(result, parameters));
    }

    private static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (RuntimeException | Error e) {
            throw e;
        } catch (Throwable e) {
            throw new AssertionError("a downcall throws no checked exception", e);
        }
    }
}
