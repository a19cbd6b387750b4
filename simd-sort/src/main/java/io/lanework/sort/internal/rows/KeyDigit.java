package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.work.Operation;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** As many bits of each row's sort key as fit in a long beside its row id. Rows compare as their digits do in turn. */
interface KeyDigit {
    /**
     * Writes the digit of each row into the batch's digits.
     *
     * @param depth the bytes of a string that earlier digits have covered
     */
    void read(SortBatch batch, int depth);

    /** The further bytes that rows with this digit have in common, or 0 if the next digit takes over. */
    default int step(long digit) {
        return 0;
    }

    /** Cuts criteria into digits of up to {@code bits} bits. Neighbouring columns of numbers share digits. */
    static List<KeyDigit> of(List<SortColumn> criteria, int bits, int workers, Operation operation) {
        List<KeyDigit> digits = new ArrayList<>();
        List<KeyField> fields = new ArrayList<>();
        for (SortColumn criterion : criteria) {
            if (criterion.column().type() == ColumnType.BINARY) {
                addPacked(fields, bits, digits);
                fields.clear();
                digits.add(new StringDigit(criterion, bits));
            } else {
                fields.addAll(KeyField.of(criterion, workers, operation));
            }
        }
        addPacked(fields, bits, digits);
        return digits.isEmpty() ? List.of(new PackedFields(new FieldSlice[0])) : digits;
    }

    private static void addPacked(List<KeyField> fields, int bits, List<KeyDigit> digits) {
        List<FieldSlice> slices = new ArrayList<>();
        int room = bits;
        for (KeyField field : fields) {
            for (int left = field.bits(); left > 0; ) {
                int taken = Math.min(left, room);
                left -= taken;
                room -= taken;
                slices.add(new FieldSlice(field, left, (1L << taken) - 1, room));
                if (room == 0) {
                    digits.add(new PackedFields(slices.toArray(FieldSlice[]::new)));
                    slices.clear();
                    room = bits;
                }
            }
        }
        if (!slices.isEmpty()) {
            digits.add(new PackedFields(slices.toArray(FieldSlice[]::new)));
        }
    }

    /** The bits of a field from {@code fromBit} up that {@code mask} keeps, at {@code toBit} of a digit. */
    record FieldSlice(KeyField field, int fromBit, long mask, int toBit) {}

    /** Slices of fields, side by side. */
    final class PackedFields implements KeyDigit {
        private final FieldSlice[] slices;

        PackedFields(FieldSlice[] slices) {
            this.slices = slices;
        }

        @Override
        public void read(SortBatch batch, int depth) {
            long[] digits = batch.digits;
            long[] values = batch.values;
            int count = batch.count;
            Arrays.fill(digits, 0, count, 0);
            for (FieldSlice slice : slices) {
                slice.field.read(batch);
                for (int i = 0; i < count; i++) {
                    digits[i] |= (values[i] >>> slice.fromBit & slice.mask) << slice.toBit;
                }
            }
        }
    }
}
