package io.lanework.hash.internal.scheme;

import io.lanework.hash.internal.scheme.PackedKernel.Slots;
import io.lanework.kernels.internal.exec.Operation;
import io.lanework.kernels.internal.jit.Bits;
import io.lanework.kernels.internal.jit.Segments;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A handle on a {@link PackedFormat} table. One multiply is a weak hash. If the keys defeat it, so that the linear table fills, the
 * next attempt uses all of the memory as a linear table.
 */
final class PackedTable implements TableHandle {
    /** The golden ratio, which spreads keys with a common stride most evenly. */
    static final long FACTOR = 0x9E3779B97F4A7C15L;

    private final PackedFormat scheme;
    private final long cacheBytes;
    private final LinearTable linear;
    private long[] fetched = {};
    private final long[] further = new long[Segments.BATCH / Long.SIZE];

    private int[] refused = {};

    /** The keys of a batch that go on to the linear table. */
    private final KeySubset collided;

    private TableMemory table = TableMemory.NONE;
    private @Nullable Slots slots;

    PackedTable(PackedFormat scheme, Operation operation) {
        this.scheme = scheme;
        cacheBytes = operation.caches().level2();
        linear = new LinearTable(scheme.keyWidth(), cacheBytes / 4); // the slots take the rest
        collided = new KeySubset(scheme.keyWidth(), operation);
    }

    /** The keys that the linear table is sized for. It takes twice as many. */
    static long collisions(long keys) {
        return keys / 5 + Math.min(keys, Segments.BATCH);
    }

    @Override
    public void use(TableMemory layout) {
        if (layout.equals(table)) {
            return;
        }
        table = layout;
        int bits = scheme.slotBits(layout.capacity);
        long bytes = layout.seed == TableMemory.FIRST_SEED ? (long) Long.BYTES << bits : 0;

        long limit = (1L << scheme.entryValueBits()) - 2;
        slots = bytes == 0
                ? null
                : new Slots(layout.memory.asSlice(0, bytes), FACTOR << scheme.unusedBits(), bits, limit);
        linear.use(layout.memory.asSlice(bytes), layout.seed, layout.isShared());
    }

    @Override
    public int insert(MemorySegment keys, long first, int count, int[] values) {
        Slots slots = this.slots;
        if (slots == null) {
            return linear.insert(keys, first, count, values);
        }
        makeRoom(count);
        PackedKernel kernel = PackedKernel.of(scheme.keyWidth()).pick(0);
        if (slots.entries().byteSize() > 4 * cacheBytes) {
            kernel.fetch(slots, keys, first, count, fetched);
        }
        int taken = table.isShared()
                ? kernel.placeShared(slots, keys, first, count, values, refused)
                : kernel.place(slots, keys, first, count, values, refused);
        Arrays.fill(further, 0);
        kernel.settle(slots, keys, first, refused, taken, values, further);
        collided.selectSet(further, count);
        if (table.handedOut.addAndGet(collided.size) > 2 * collisions(table.capacity)) {
            return FULL;
        }
        int added = collided.insertInto(linear, keys, first, values);
        table.handedOut.addAndGet(added - collided.size);
        return count - taken + added;
    }

    @Override
    public boolean find(MemorySegment keys, long first, int count, int[] values) {
        if (slots == null) {
            return linear.find(keys, first, count, values);
        }
        makeRoom(count);
        PackedKernel kernel = PackedKernel.of(scheme.keyWidth()).pick(count);
        kernel.fetch(slots, keys, first, count, fetched);
        kernel.decode(fetched, count, slots.limit(), values, further);
        collided.selectSet(further, count);
        collided.findIn(linear, keys, first, values);
        return Bits.areNonNegative(values, count);
    }

    private void makeRoom(int count) {
        if (count > refused.length) {
            fetched = new long[Segments.roomFor(count)];
            refused = new int[fetched.length];
        }
    }
}
