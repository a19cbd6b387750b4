package io.lanework.radix.internal;

import io.lanework.kernels.internal.column.ColumnData;
import io.lanework.kernels.internal.exec.Arguments;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Segments;
import io.lanework.kernels.internal.key.TupleBatch;
import java.lang.foreign.MemorySegment;

/** Maps each tuple to its partition. Its number is the tuple's digit. */
public interface PartitionFunction {
    int partitions();

    /** Refuses a caller's keys if this rule cannot apply to them. */
    default void checkKeys(ColumnData keys, Operation operation) {}

    /** Writes the digit of each tuple of a batch. */
    void extract(TupleBatch batch, int keyWidth, int[] digits);

    /** Adds each tuple of a batch to its partition's counter. May overwrite {@code digits}. */
    default void count(TupleBatch batch, int keyWidth, int[] counters, int[] digits) {
        extract(batch, keyWidth, digits);
        DigitKernel.of(keyWidth).pick(batch.size).count(digits, batch.size, counters);
    }

    /** The digit is {@code count} bits of {@code key - base}, from bit {@code shift} up. */
    record RadixBits(long base, int shift, int count) implements PartitionFunction {
        public RadixBits(int shift, int count) {
            this(0, shift, count);
        }

        @Override
        public int partitions() {
            return 1 << count;
        }

        @Override
        public void checkKeys(ColumnData keys, Operation operation) {
            int keyBits = Math.max(1, keys.width() * Byte.SIZE);
            if (shift + count > keyBits) {
                throw new IllegalArgumentException("shift + bits is " + (shift + count) + ", but " + keys.type()
                        + " keys have " + keyBits + " bits; choose a range inside the key");
            }
        }

        @Override
        public void extract(TupleBatch batch, int keyWidth, int[] digits) {
            DigitKernel.of(keyWidth)
                    .pick(batch.size)
                    .bits(batch.keys, batch.firstKey, batch.size, base, shift, partitions() - 1, digits);
        }

        @Override
        public void count(TupleBatch batch, int keyWidth, int[] counters, int[] digits) {
            DigitKernel kernel = DigitKernel.of(keyWidth).pick(0);
            if (base != 0 || !kernel.countIfSpread(batch.keys, batch.firstKey, batch.size, shift, counters)) {
                PartitionFunction.super.count(batch, keyWidth, counters, digits);
            }
        }

        @Override
        public String toString() {
            return count + " bits from bit " + shift;
        }
    }

    /** The caller gives the digit of each row. */
    record Given(MemorySegment ids, int partitions) implements PartitionFunction {
        @Override
        public void checkKeys(ColumnData keys, Operation operation) {
            operation.workers.checkAccessible("ids", ids);
            Arguments.matching("ids", ids, Integer.BYTES, keys.size());
        }

        @Override
        public void extract(TupleBatch batch, int keyWidth, int[] digits) {
            Segments.copy(ids, Segments.INT, (long) batch.firstRow * Integer.BYTES, digits, 0, batch.size);
            int outside = 0;
            for (int i = 0; i < batch.size; i++) {
                outside |= digits[i] | (partitions - 1 - digits[i]);
            }
            for (int i = 0; outside < 0 && i < batch.size; i++) {
                if (digits[i] < 0 || digits[i] >= partitions) {
                    throw new IllegalArgumentException("the partition id of row " + (batch.firstRow + i) + " is "
                            + digits[i] + ", but must be from 0 to " + (partitions - 1));
                }
            }
        }

        @Override
        public String toString() {
            return "given ids below " + partitions;
        }
    }
}
