package io.lanework.bench.hash;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.lanework.kernels.Column;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.SplittableRandom;

/** Input for the benchmarks of this package. */
final class Keys {
    private Keys() {}

    static MemorySegment allocate(long bytes) {
        return Arena.ofAuto().allocate(bytes, 64);
    }

    static MemorySegment nativeCopy(MemorySegment heap) {
        return allocate(heap.byteSize()).copyFrom(heap);
    }

    /** Lower-case letters, of a length from {@code shortest} to {@code longest}. */
    static String word(int shortest, int longest, SplittableRandom random) {
        char[] letters = new char[random.nextInt(shortest, longest + 1)];
        for (int i = 0; i < letters.length; i++) {
            letters[i] = (char) random.nextInt('a', 'z' + 1);
        }
        return new String(letters);
    }

    /** Strings in Arrow's layout. */
    @SuppressWarnings("ArrayRecordComponent")
    record Text(int[] offsets, byte[] bytes) {
        static Text of(String[] words) {
            int[] offsets = new int[words.length + 1];
            for (int row = 0; row < words.length; row++) {
                offsets[row + 1] = offsets[row] + words[row].length();
            }
            return new Text(offsets, String.join("", words).getBytes(ISO_8859_1));
        }

        Column heapColumn() {
            return Column.ofBinary(MemorySegment.ofArray(offsets), MemorySegment.ofArray(bytes));
        }

        Column nativeColumn() {
            return Column.ofBinary(
                    nativeCopy(MemorySegment.ofArray(offsets)), nativeCopy(MemorySegment.ofArray(bytes)));
        }
    }
}
