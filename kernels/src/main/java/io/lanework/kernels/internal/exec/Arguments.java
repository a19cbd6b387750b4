package io.lanework.kernels.internal.exec;

import java.lang.foreign.MemorySegment;
import java.util.Objects;

/** Checks of arguments, with messages that name the argument, its value and the remedy. */
public final class Arguments {
    private Arguments() {}

    public static long inRange(String name, long value, long least, long most) {
        if (value < least || value > most) {
            String range = most == Long.MAX_VALUE ? "at least " + least : "from " + least + " to " + most;
            throw new IllegalArgumentException(name + " is " + value + ", but must be " + range);
        }
        return value;
    }

    /** Checks that this thread can read a segment. */
    public static void readable(String name, MemorySegment segment) {
        if (!Objects.requireNonNull(segment, name).scope().isAlive()) {
            throw new IllegalStateException(name + " belongs to an arena that is closed; keep it open for the call");
        }
        if (!segment.isAccessibleBy(Thread.currentThread())) {
            throw new WrongThreadException(
                    name + " is confined to another thread; call from that thread, or use Arena.ofShared()");
        }
    }

    /** Checks that a segment is readable and holds whole elements, and returns how many. */
    public static long count(String name, MemorySegment segment, int width) {
        readable(name, segment);
        if (segment.byteSize() % width != 0) {
            throw new IllegalArgumentException(name + " has " + segment.byteSize() + " bytes, which is no multiple of "
                    + width + ", the size of an element; slice it to whole elements");
        }
        return segment.byteSize() / width;
    }

    /** As {@link #count}, for a segment whose elements get row ids. */
    public static int rows(String name, MemorySegment segment, int width) {
        long count = count(name, segment, width);
        if (count > Integer.MAX_VALUE) {
            throw new IllegalArgumentException(
                    name + " has " + count + " rows, but the limit is " + Integer.MAX_VALUE + "; work on slices of it");
        }
        return (int) count;
    }

    /** Checks that a segment has one element for each of {@code count} keys. */
    public static void matching(String name, MemorySegment segment, int width, long count) {
        if (count(name, segment, width) != count) {
            throw new IllegalArgumentException(name + " has " + segment.byteSize() / width + " values of " + width
                    + " bytes, but there are " + count + " keys; give one for each key");
        }
    }

    public static void writable(String name, MemorySegment segment) {
        readable(name, segment);
        if (segment.isReadOnly()) {
            throw new IllegalArgumentException(name + " is read-only, but is written to; pass a writable segment");
        }
    }

    /** As {@link #hasRoom}, and returns the part that the elements fill. */
    public static MemorySegment output(String name, MemorySegment segment, int width, long count) {
        hasRoom(name, segment, width, count);
        return segment.byteSize() == count * width ? segment : segment.asSlice(0, count * width);
    }

    /** Checks that {@code count} elements can be written to a segment. */
    public static void hasRoom(String name, MemorySegment segment, int width, long count) {
        writable(name, segment);
        if (segment.byteSize() / width < count) {
            throw new IllegalArgumentException(
                    name + " is too small: it has " + segment.byteSize() + " bytes, and needs " + count * width);
        }
    }

    /** Checks that a segment has a bit for each of {@code count} rows. */
    public static void bitmap(String name, MemorySegment bitmap, long bitOffset, long count) {
        readable(name, bitmap);
        inRange("bitOffset", bitOffset, 0, Long.MAX_VALUE);
        if (bitmap.byteSize() * 8 - bitOffset < count) {
            throw new IllegalArgumentException(name + " is too short: it has " + bitmap.byteSize() * 8
                    + " bits, and needs " + count + " from bit " + bitOffset + " on");
        }
    }

    public static void disjoint(String name, MemorySegment segment, String otherName, MemorySegment other) {
        if (overlap(segment, other)) {
            throw new IllegalArgumentException(name + " overlaps " + otherName + "; give each its own memory");
        }
    }

    /** Allows an output to be its input exactly, or else to lie apart from it. */
    public static void sameOrDisjoint(String name, MemorySegment segment, String otherName, MemorySegment other) {
        if (segment.address() != other.address() || segment.byteSize() != other.byteSize()) {
            disjoint(name, segment, otherName, other);
        }
    }

    private static boolean overlap(MemorySegment segment, MemorySegment other) {
        return segment.byteSize() > 0
                && other.byteSize() > 0
                && segment.asOverlappingSlice(other).isPresent();
    }
}
