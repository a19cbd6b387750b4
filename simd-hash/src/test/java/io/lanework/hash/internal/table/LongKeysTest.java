package io.lanework.hash.internal.table;

import static org.assertj.core.api.Assertions.assertThat;

import io.lanework.fixtures.Memory;
import io.lanework.fixtures.OnEveryPath;
import io.lanework.fixtures.Sandbox;
import io.lanework.kernels.internal.key.KeyBatch;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

@OnEveryPath
class LongKeysTest {
    /** Keys reach the kernel only if their hashes are equal, which those of a table's tests hardly ever are unless the keys are too. */
    @Test
    void noticesADifferenceInAnyByte(SplittableRandom random, Sandbox sandbox) {
        MemorySegment a =
                sandbox.copy(Memory.NATIVE, Long.BYTES, random.longs(40).toArray());
        MemorySegment b = sandbox.allocate(Memory.NATIVE, a.byteSize()).copyFrom(a);
        for (int length : new int[] {0, 1, 31, 32, 33, 64, 65, 100, 128, 129, 300}) {
            for (int at = 0; at < length + 4; at++) {
                byte before = b.get(ValueLayout.JAVA_BYTE, at);
                b.set(ValueLayout.JAVA_BYTE, at, (byte) ~before);
                assertThat(LongKeys.areEqual(a, bounds(length), b, bounds(length)))
                        .as("byte %d of %d", at - 2, length)
                        .isEqualTo(at < 2 || at >= length + 2);
                b.set(ValueLayout.JAVA_BYTE, at, before);
            }
            assertThat(LongKeys.areEqual(a, bounds(length), b, bounds(length + 1)))
                    .isFalse();
        }
    }

    private static KeyBatch bounds(int length) {
        KeyBatch batch = new KeyBatch(1);
        batch.selectFrom(0, 1);
        batch.values[0] = 2;
        batch.packed[0] = 2L + length;
        return batch;
    }
}
