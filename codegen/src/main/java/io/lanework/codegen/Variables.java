package io.lanework.codegen;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The variables of one variant. Directives bind some, such as {@code type} (int or long), {@code storage} (segment,
 * array, or floats for a float or double array read as raw bits) and {@code bits} or {@code payload} (its bytes); {@link #get} derives the others.
 */
record Variables(Map<String, String> bound) {
    static final Variables NONE = new Variables(Map.of("storage", "segment"));

    private static final Pattern VARIABLE =
            Pattern.compile("\\$(?!(?:get|set|load|store)(?:Wide)?\\$)(\\w+)\\$"); // $get$Type$( is a macro

    Variables with(String name, String value) {
        Map<String, String> more = new HashMap<>(bound);
        more.put(name, value);
        return new Variables(more);
    }

    /** Binds every combination of axes such as {@code type=int,long} and {@code i<4}, which counts from 0. */
    List<Variables> combinations(String axes) {
        List<Variables> all = List.of(this);
        for (String axis : substitute(axes).split(" ", -1)) {
            all = all.stream()
                    .flatMap(some -> values(axis).stream().map(value -> some.with(name(axis), value)))
                    .toList();
        }
        return all;
    }

    /** Tests a condition such as {@code bits=128,256}. */
    boolean satisfy(String condition) {
        return values(condition).contains(get(name(condition)));
    }

    String substitute(String text) {
        return VARIABLE.matcher(text).replaceAll(variable -> get(variable.group(1)));
    }

    String get(String name) {
        String value = bound.get(name);
        if (value != null) {
            return value;
        }
        return switch (name) {
            case "Type" -> byType("Int", "Long");
            case "Box" -> byType("Integer", "Long");
            case "Vector" -> byType("IntVector", "LongVector");
            case "SPECIES" -> byType("Species.INTS", "Species.LONGS");
            case "VEILED" -> veiled(get("SPECIES"));
            case "VEILED_INTS" -> veiled("Species.INTS");
            case "TYPE" -> get("type").toUpperCase(Locale.ROOT);
            case "bytes" -> byType("4", "8");
            case "float" -> byType("float", "double");
            case "Float" -> byType("Float", "Double");
            case "FLOAT" -> byType("FLOAT", "DOUBLE");
            case "narrow" -> byType("(int) ", "");
            case "toInt" -> byType("", "(int) ");
            case "Payload" -> satisfy("payload=8") ? "Long" : "Int";
            case "PAYLOAD" -> get("Payload").toUpperCase(Locale.ROOT);
            case "Slot" -> byType(get("Payload"), "Long"); // the wider of key and payload
            case "SLOT" -> get("Slot").toUpperCase(Locale.ROOT);
            case "slotBytes" -> satisfy("Slot=Int") ? "4" : "8";
            case "blockSizes" -> // the powers of two that fit in one vector
                IntStream.iterate(2, size -> size <= lanes(), size -> 2 * size)
                        .mapToObj(Integer::toString)
                        .collect(Collectors.joining(","));
            case "Data" -> byStorage("MemorySegment", get("type") + "[]", get("float") + "[]");
            case "Kind" -> byStorage(get("Type"), get("Type") + "Array", get("Float") + "Array");
            default -> throw new IllegalArgumentException("unknown variable $" + name + "$");
        };
    }

    int lanes() {
        return Integer.parseInt(get("bits")) / Byte.SIZE / Integer.parseInt(get("bytes"));
    }

    String byStorage(String segment, String array, String floats) {
        return satisfy("storage=segment") ? segment : satisfy("storage=array") ? array : floats;
    }

    private String byType(String ifInt, String ifLong) {
        return satisfy("type=int") ? ifInt : ifLong;
    }

    private static String name(String axis) {
        return axis.split("[=<]", -1)[0];
    }

    private static List<String> values(String axis) {
        String values = axis.substring(name(axis).length() + 1);
        return axis.contains("<")
                ? IntStream.range(0, Integer.parseInt(values))
                        .mapToObj(Integer::toString)
                        .toList()
                : List.of(values.split(",", -1));
    }

    /**
     * A constant to C2, which folds this intrinsic, but not to C1. Given the species, C1 inlines all of a load, and runs
     * out of registers at about twenty. A method that it gives up on may never reach C2.
     */
    private static String veiled(String species) {
        return "(Integer.numberOfLeadingZeros(1) > 0 ? " + species + " : null)";
    }
}
