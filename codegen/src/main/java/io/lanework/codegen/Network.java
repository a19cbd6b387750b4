package io.lanework.codegen;

import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Lays a bitonic network out on vector registers.
 *
 * <p>A <em>wire</em> is a position in the sorted sequence, and a <em>slot</em> is {@code register * lanes + lane}. Each
 * stage compares the wires that differ in one bit. That is a plain minimum and maximum of whole registers if the bit
 * picks the register, so a bit that picks the lane first trades places with one that does, and stays there:
 *
 * <pre>
 * v0 = 0 1 2 3     compare bit 1     v0 = 0 1 4 5     compare bit 0     v0 = 0 2 4 6
 * v1 = 4 5 6 7     -----------&gt;     v1 = 2 3 6 7     -----------&gt;     v1 = 1 3 5 7
 * </pre>
 */
final class Network {
    /** What a network is made of. */
    interface Steps {
        /** Leaves the lane-wise minimum in register {@code low} and the maximum in {@code high}. */
        void exchange(int low, int high);

        /** Moves the value of slot {@code sources[s]} to each slot s. A register draws on at most two. */
        void move(int[] sources, int lanes);
    }

    /** The smallest known sorting networks, as pairs of inputs in hexadecimal; that for 16 is Green's. */
    private static final Map<Integer, String> COMPARATORS = Map.of(
            2, "01",
            4, "01 23 02 13 12",
            8, "02 13 46 57 04 15 26 37 01 23 45 67 24 35 14 36 12 34 56",
            16,
                    "01 23 45 67 89 ab cd ef 02 13 46 57 8a 9b ce df 04 15 26 37 8c 9d ae bf 08 19 2a 3b 4c 5d 6e 7f"
                            + " 5a 69 3c de 7b 12 48 14 7d 28 be 24 56 9a bd 38 7c 68 ac 35 79 34 56 78 9a bc 67 89");

    private final int registers;
    private final int lanes;
    private final int laneBits;
    private final int wireBits;
    private final Steps steps;

    /** The wire bit that each slot bit stands for. */
    private final int[] layout;

    /** Moves that are not written yet, since the next may merge with them. */
    private int[] pending;

    /** The slot bit that was compared last, and so is needed latest. */
    private int spareBit;

    Network(int registers, int lanes, Steps steps) {
        this.registers = registers;
        this.lanes = lanes;
        this.steps = steps;
        laneBits = Integer.numberOfTrailingZeros(lanes);
        wireBits = Integer.numberOfTrailingZeros(registers * lanes);
        layout = IntStream.range(0, wireBits).toArray();
        pending = slots(slot -> slot);
        spareBit = laneBits;
    }

    /** Sorts down the columns, which takes no shuffle, then merges columns in pairs until one sequence is left. */
    void sort() {
        for (String pair : Objects.requireNonNull(COMPARATORS.get(registers)).split(" ", -1)) {
            steps.exchange(Character.digit(pair.charAt(0), 16), Character.digit(pair.charAt(1), 16));
        }
        int registerBits = wireBits - laneBits;
        for (int bit = 0; bit < wireBits; bit++) {
            layout[bit] = (bit + registerBits) % wireBits;
        }
        mergeRuns(registerBits, wireBits);
    }

    /** Sorts each {@code size} neighbouring keys apart. */
    void sortBlocks(int size) {
        mergeRuns(0, Integer.numberOfTrailingZeros(size));
    }

    /** Doubles the sorted runs from {@code 1 << fromBits} wires to {@code 1 << toBits}. */
    private void mergeRuns(int fromBits, int toBits) {
        for (int bit = fromBits; bit < toBits; bit++) {
            int run = 1 << bit;
            move(slots(slot -> (wireOf(slot) & run) == 0 ? slot : slotOf(wireOf(slot) ^ (run - 1))));
            compareDownFrom(bit);
        }
        restoreMemoryOrder();
    }

    /** Sorts a sequence that rises and then falls. */
    void sortBitonic() {
        compareDownFrom(wireBits - 1);
        restoreMemoryOrder();
    }

    private void compareDownFrom(int topBit) {
        for (int wireBit = topBit; wireBit >= 0; wireBit--) {
            if (slotBitOf(wireBit) < laneBits) {
                trade(slotBitOf(wireBit), spareBit);
            }
            spareBit = slotBitOf(wireBit);
            int partner = 1 << (spareBit - laneBits);
            spareShuffles(partner * lanes);
            flush();
            for (int register = 0; register < registers; register++) {
                if ((register & partner) == 0) {
                    steps.exchange(register, register | partner);
                }
            }
        }
    }

    /**
     * An exchange does not mind which of its registers a value arrives in. So all values that keep their lane go to the lower
     * one, which is then a plain blend.
     */
    private void spareShuffles(int distance) {
        int[] swapped = slots(slot -> {
            boolean onlyHighStays = pending[slot | distance] % lanes == slot % lanes
                    && pending[slot & ~distance] % lanes != slot % lanes;
            return pending[onlyHighStays ? slot ^ distance : slot];
        });
        pending = fits(swapped) ? swapped : pending;
    }

    private boolean fits(int[] sources) {
        return IntStream.range(0, registers).allMatch(register -> registersRead(sources, register, lanes).length <= 2);
    }

    private void restoreMemoryOrder() {
        for (int bit = 0; bit < wireBits; bit++) {
            trade(bit, slotBitOf(bit));
        }
        flush();
    }

    private void trade(int bit, int otherBit) {
        int both = (1 << bit) | (1 << otherBit);
        move(slots(slot -> ((slot >> bit) & 1) == ((slot >> otherBit) & 1) ? slot : slot ^ both));
        int wireBit = layout[bit];
        layout[bit] = layout[otherBit];
        layout[otherBit] = wireBit;
    }

    private void move(int[] sources) {
        int[] merged = slots(slot -> pending[sources[slot]]);
        boolean fits = fits(merged);
        if (!fits) {
            flush();
        }
        pending = fits ? merged : sources;
    }

    private void flush() {
        steps.move(pending, lanes);
        pending = slots(slot -> slot);
    }

    /** Returns the registers that a move reads to fill {@code register}. */
    static int[] registersRead(int[] sources, int register, int lanes) {
        return IntStream.range(0, lanes)
                .map(lane -> sources[register * lanes + lane] / lanes)
                .distinct()
                .sorted()
                .toArray();
    }

    private int[] slots(IntUnaryOperator value) {
        return IntStream.range(0, registers * lanes).map(value).toArray();
    }

    private int wireOf(int slot) {
        return IntStream.range(0, wireBits)
                .map(bit -> ((slot >> bit) & 1) << layout[bit])
                .sum();
    }

    private int slotOf(int wire) {
        return IntStream.range(0, wireBits)
                .map(bit -> ((wire >> layout[bit]) & 1) << bit)
                .sum();
    }

    private int slotBitOf(int wireBit) {
        return Integer.numberOfTrailingZeros(slotOf(1 << wireBit));
    }
}
