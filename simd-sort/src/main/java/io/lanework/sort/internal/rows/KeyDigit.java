package io.lanework.sort.internal.rows;

import io.lanework.kernels.ColumnType;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.key.KeyBatch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** As many bits of each row's sort key as fit in a long beside its row id. Rows compare as their digits do in turn. */
interface KeyDigit {
    /** The {@link #step} of rows that lack the prefix, and must be sorted again from the same depth. */
    int AGAIN = -1;

    /**
     * Writes the digit of each row into {@link KeyBatch#packed}.
     *
     * @param depth the bytes of a string that earlier digits have covered
     * @param prefix the bytes after those that this digit skips
     */
    void read(SortBatch batch, int depth, PivotString prefix);

    /** The further bytes that rows with this digit have in common, or 0 if the next digit takes over. */
    default int step(long digit) {
        return 0;
    }

    /** Cuts columns into digits of up to {@code bits} bits. Neighbouring columns of numbers share digits.
     *
     * @param narrow whether to read each column of numbers once, to learn how few bits its values need
     */
    static List<KeyDigit> of(List<SortColumn> columns, int bits, boolean narrow, Operation operation) {
        List<KeyDigit> digits = new ArrayList<>();
        List<KeyField> fields = new ArrayList<>();
        for (SortColumn by : columns) {
            if (by.column().type() == ColumnType.BINARY) {
                addPacked(fields, bits, digits);
                fields.clear();
                digits.add(new StringDigit(by, bits));
            } else {
                KeyField.whole(by).forEach(field -> fields.add(narrow ? field.narrowed(operation) : field));
            }
        }
        addPacked(fields, bits, digits);
        return digits.isEmpty() ? List.of(packed(List.of())) : digits;
    }

    private static void addPacked(List<KeyField> fields, int bits, List<KeyDigit> digits) {
        List<FieldSlice> slices = new ArrayList<>();
        int room = bits;
        for (KeyField field : fields) {
            for (int left = field.bits(); left > 0; ) {
                int taken = Math.min(left, room);
                left -= taken;
                room -= taken;
                slices.add(new FieldSlice(field, left, taken));
                if (room == 0) {
                    digits.add(packed(slices));
                    slices.clear();
                    room = bits;
                }
            }
        }
        if (!slices.isEmpty()) {
            digits.add(packed(slices));
        }
    }

    /** {@code bits} bits of a field, from {@code fromBit} up. */
    record FieldSlice(KeyField field, int fromBit, int bits) {}

    /** Slices of fields, side by side. */
    private static KeyDigit packed(List<FieldSlice> slices) {
        FieldSlice[] all = slices.toArray(FieldSlice[]::new);
        return (rows, _, _) -> {
            KeyBatch batch = rows.keys;
            Arrays.fill(batch.packed, 0, batch.count, 0);
            for (FieldSlice slice : all) {
                slice.field.read(batch);
                batch.pack(0, slice.fromBit, slice.bits);
            }
        };
    }
}
