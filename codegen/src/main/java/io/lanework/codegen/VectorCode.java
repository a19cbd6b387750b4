package io.lanework.codegen;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the steps of a network as Vector API statements on the locals {@code v0}, {@code v1} and so on. */
final class VectorCode implements Network.Steps {
    private final Variables variant;
    private final boolean tagged;
    private final List<String> constants;
    private final StringBuilder code;

    VectorCode(Variables variant, boolean tagged, List<String> constants, StringBuilder code) {
        this.variant = variant;
        this.tagged = tagged;
        this.constants = constants;
        this.code = code;
    }

    @Override
    public void exchange(int low, int high) {
        String keys = "var least = v%1$d.min(v%2$d); v%2$d = v%1$d.max(v%2$d); v%1$d = least;";
        String tags = "var swap = v%2$d.lt(v%1$d).or(v%2$d.eq(v%1$d).and(t%2$d.lt(t%1$d)));"
                + " var tag = t%1$d.blend(t%2$d, swap); t%2$d = t%2$d.blend(t%1$d, swap); t%1$d = tag; ";
        code.append(("{ " + (tagged ? tags : "") + keys + " }\n").formatted(low, high));
    }

    @Override
    public void move(int[] sources, int lanes) {
        for (String name : tagged ? List.of("v", "t") : List.of("v")) {
            StringBuilder reads = new StringBuilder();
            StringBuilder writes = new StringBuilder();
            for (int register = 0; register < sources.length / lanes; register++) {
                String value = gather(name, sources, register, lanes);
                if (!value.equals(name + register)) {
                    reads.append("    var next%d = %s;\n".formatted(register, value));
                    writes.append(" %s%d = next%2$d;".formatted(name, register));
                }
            }
            if (!reads.isEmpty()) {
                code.append("{\n" + reads + "   " + writes + "\n}\n");
            }
        }
    }

    private String gather(String name, int[] sources, int register, int lanes) {
        int[] read = Network.registersRead(sources, register, lanes);
        // A pick below `lanes` is a lane of the first register read; the others are lanes of the second.
        int[] picks = Arrays.stream(sources, register * lanes, (register + 1) * lanes)
                .map(slot -> slot % lanes + (slot / lanes == read[0] ? 0 : lanes))
                .toArray();
        String first = name + read[0];
        if (read.length == 1) {
            return shuffled(first, picks, 0);
        }
        String second = name + read[1];
        if (variant.satisfy("bits=512")) { // only AVX-512 permutes two registers in one instruction
            String indexes = constant("$Vector$", "$Vector$.fromArray($SPECIES$, new $type$[] {%s}, 0)", picks);
            return "%s.selectFrom(%s, %s)".formatted(indexes, first, second);
        }
        int fromSecond = IntStream.range(0, lanes)
                .map(lane -> picks[lane] / lanes << lane)
                .sum();
        String mask = constant("VectorMask<$Box$>", "VectorMask.fromLong($SPECIES$, %s)", fromSecond);
        return "%s.blend(%s, %s)".formatted(shuffled(first, picks, 0), shuffled(second, picks, 1), mask);
    }

    /** Brings the lanes that {@code picks} takes from one source into place, if they are not there. */
    private String shuffled(String vector, int[] picks, int source) {
        int lanes = picks.length;
        int[] shuffle = IntStream.range(0, lanes)
                .map(lane -> picks[lane] / lanes == source ? picks[lane] % lanes : lane)
                .toArray();
        if (IntStream.range(0, lanes).allMatch(lane -> shuffle[lane] == lane)) {
            return vector;
        }
        String constant = constant("VectorShuffle<$Box$>", "VectorShuffle.fromValues($SPECIES$, %s)", shuffle);
        return vector + ".rearrange(" + constant + ")";
    }

    private String constant(String type, String initializer, int... values) {
        String list = Arrays.stream(values).mapToObj(Integer::toString).collect(Collectors.joining(", "));
        String value = " = " + variant.substitute(initializer).formatted(list);
        int index = 0;
        while (index < constants.size() && !constants.get(index).endsWith(value)) {
            index++;
        }
        if (index == constants.size()) {
            constants.add(variant.substitute(type) + " LANES_" + index + value);
        }
        return "LANES_" + index;
    }
}
