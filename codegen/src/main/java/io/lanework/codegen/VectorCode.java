package io.lanework.codegen;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the steps of a network as Vector API statements on the locals {@code v0}, {@code v1} and so on. */
final class VectorCode implements Network.Steps {
    private final Variables variant;
    private final List<String> constants;
    private final StringBuilder code;

    VectorCode(Variables variant, List<String> constants, StringBuilder code) {
        this.variant = variant;
        this.constants = constants;
        this.code = code;
    }

    @Override
    public void exchange(int low, int high) {
        String statements = variant.satisfy("type=long") && !variant.satisfy("bits=512") // which has no long minimum
                ? "var least = v%1$d.blend(v%2$d, v%1$d.compare(VectorOperators.GT, v%2$d));"
                        + " v%2$d = v%2$d.lanewise(VectorOperators.XOR, v%1$d).lanewise(VectorOperators.XOR, least);"
                : "var least = v%1$d.lanewise(VectorOperators.MIN, v%2$d);"
                        + " v%2$d = v%1$d.lanewise(VectorOperators.MAX, v%2$d);";
        code.append(("{ " + statements + " v%1$d = least; }\n").formatted(low, high));
    }

    @Override
    public void move(int[] sources, int lanes) {
        StringBuilder reads = new StringBuilder();
        StringBuilder writes = new StringBuilder();
        for (int register = 0; register < sources.length / lanes; register++) {
            String value = gather(sources, register, lanes);
            if (!value.equals("v" + register)) {
                reads.append("    var next%d = %s;\n".formatted(register, value));
                writes.append(" v%d = next%1$d;".formatted(register));
            }
        }
        if (!reads.isEmpty()) {
            code.append("{\n" + reads + "   " + writes + "\n}\n");
        }
    }

    private String gather(int[] sources, int register, int lanes) {
        int[] read = Network.registersRead(sources, register, lanes);
        // A pick below `lanes` is a lane of the first register read; the others are lanes of the second.
        int[] picks = Arrays.stream(sources, register * lanes, (register + 1) * lanes)
                .map(slot -> slot % lanes + (slot / lanes == read[0] ? 0 : lanes))
                .toArray();
        String first = "v" + read[0];
        if (read.length == 1) {
            return shuffled(first, picks, 0);
        }
        String second = "v" + read[1];
        if (variant.satisfy("bits=512")) { // only AVX-512 permutes two registers in one instruction
            return "%s.selectFrom(%s, %s)".formatted(indexes(picks), first, second);
        }
        int[] sourceLanes = Arrays.stream(picks).map(pick -> pick % lanes).toArray();
        if (Arrays.stream(sourceLanes).distinct().count() == lanes) { // blending first leaves one shuffle
            return shuffled(blend(first, second, picks, lane -> sourceLanes[lane]), sourceLanes, 0);
        }
        return blend(shuffled(first, picks, 0), shuffled(second, picks, 1), picks, lane -> lane);
    }

    /** @param place gives the lane in which each pick is blended */
    private String blend(String first, String second, int[] picks, IntUnaryOperator place) {
        int fromSecond = IntStream.range(0, picks.length)
                .map(lane -> (picks[lane] / picks.length) << place.applyAsInt(lane))
                .sum();
        String mask = constant("VectorMask<$Box$>", "VectorMask.fromLong($SPECIES$, %s)", fromSecond);
        return "%s.blend(%s, %s)".formatted(first, second, mask);
    }

    /** Loads a constant into a local on first use. Given a static vector, C1 would inline all that follows from it. */
    private String indexes(int[] picks) {
        String array = constant("$type$[]", "{%s}", picks);
        String local = array.toLowerCase(Locale.ROOT);
        String load = Macros.exact("$Vector$", "$SPECIES$", "$Vector$.fromArray($VEILED$, " + array + ", 0)");
        String declaration = variant.substitute("var " + local + " = " + load + ";\n");
        if (code.indexOf(declaration) < 0) {
            code.append(declaration);
        }
        return local;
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
