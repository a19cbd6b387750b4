package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** As many bits of each row's sort key as fit in a long beside its row id. Rows compare as their digits do in turn. */
interface Digit {
    /**
     * Writes the digit of each row into the batch's digits.
     *
     * @param depth the bytes of a string that earlier digits have covered
     */
    void read(Batch batch, int depth);

    /** The further bytes that rows with this digit have in common, or 0 if the next digit takes over. */
    default int step(long digit) {
        return 0;
    }

    /** Cuts criteria into digits of up to {@code bits} bits. Neighbouring columns of numbers share digits. */
    static List<Digit> of(List<Criterion> criteria, int bits, int workers, Operation operation) {
        List<Digit> digits = new ArrayList<>();
        List<Field> fields = new ArrayList<>();
        for (Criterion criterion : criteria) {
            if (criterion.column().type() == ColumnType.BINARY) {
                addPacked(fields, bits, digits);
                fields.clear();
                digits.add(new StringDigit(criterion, bits));
            } else {
                fields.addAll(Field.of(criterion, workers, operation));
            }
        }
        addPacked(fields, bits, digits);
        return digits.isEmpty() ? List.of(new Packed(new Slice[0])) : digits;
    }

    private static void addPacked(List<Field> fields, int bits, List<Digit> digits) {
        List<Slice> slices = new ArrayList<>();
        int room = bits;
        for (Field field : fields) {
            for (int left = field.bits(); left > 0; ) {
                int taken = Math.min(left, room);
                left -= taken;
                room -= taken;
                slices.add(new Slice(field, left, (1L << taken) - 1, room));
                if (room == 0) {
                    digits.add(new Packed(slices.toArray(Slice[]::new)));
                    slices.clear();
                    room = bits;
                }
            }
        }
        if (!slices.isEmpty()) {
            digits.add(new Packed(slices.toArray(Slice[]::new)));
        }
    }

    /** The bits of a field from {@code fromBit} up that {@code mask} keeps, at {@code toBit} of a digit. */
    record Slice(Field field, int fromBit, long mask, int toBit) {}

    /** Slices of fields, side by side. */
    final class Packed implements Digit {
        private final Slice[] slices;

        Packed(Slice[] slices) {
            this.slices = slices;
        }

        @Override
        public void read(Batch batch, int depth) {
            long[] digits = batch.digits;
            long[] values = batch.values;
            int count = batch.count;
            Arrays.fill(digits, 0, count, 0);
            for (Slice slice : slices) {
                slice.field.read(batch);
                for (int i = 0; i < count; i++) {
                    digits[i] |= (values[i] >>> slice.fromBit & slice.mask) << slice.toBit;
                }
            }
        }
    }
}
