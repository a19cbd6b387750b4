package io.lanework.hash.internal.scheme;

import io.lanework.kernels.internal.column.Bitmap;
import io.lanework.kernels.internal.exec.Operation;

/**
 * The table format with the cheapest probe: one multiply and one load. Multiplying by an odd number is one to one, so the top bits of
 * the product can pick a slot, and only the others need storing. That leaves room in the same long for the value:
 *
 * <pre>
 * product   | slot | rest          |
 * entry     | rest          | value | 1, or 0 if another key wanted this slot
 * </pre>
 *
 * <p>A key whose slot is taken goes to a small linear table behind the slots; about one in eight does.
 *
 * @param fixedBits the top bits that all keys share, those that are looked up too; they need no room either
 * @param values one more than the greatest value
 */
public record PackedFormat(int keyWidth, int fixedBits, int values) implements TableFormat {
    /** No table holds wider values. */
    public static final int MAX_VALUE_BITS = Integer.SIZE - 2;

    /** From 20 to 40% of the slots are taken, unless it takes more slots to make room for the values. */
    int slotBits(long keys) {
        return Math.max(Bitmap.bitsFor((keys * 5 / 2) | 4), entryValueBits() - unusedBits());
    }

    /** With the flag. No value has all bits set, since that is an empty slot. */
    int entryValueBits() {
        return Integer.SIZE + 1 - Integer.numberOfLeadingZeros(values);
    }

    int unusedBits() {
        return Long.SIZE - keyWidth * Byte.SIZE + fixedBits;
    }

    @Override
    public int valueBits() {
        return Bitmap.bitsFor(values) - 1;
    }

    @Override
    public TableFormat holding(int bits, long keys) {
        PackedFormat wider =
                new PackedFormat(keyWidth, fixedBits, Math.max(values, 1 << Math.min(bits, MAX_VALUE_BITS)));
        return wider.valueBits() >= bits && wider.slotBits(keys) == slotBits(keys) ? wider : this;
    }

    /** The format for keys and values of which nothing is known. */
    public TableFormat unpacked() {
        return HashedFormat.LINEAR.of(keyWidth);
    }

    @Override
    public long bytesFor(long keys) {
        return ((long) Long.BYTES << slotBits(keys)) + LinearTable.bytesFor(PackedTable.collisions(keys), keyWidth);
    }

    @Override
    public TableHandle newHandle(Operation operation) {
        return new PackedTable(this, operation);
    }

    @Override
    public String toString() {
        return "PACKED";
    }
}
