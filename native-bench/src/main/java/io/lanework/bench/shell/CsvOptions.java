package io.lanework.bench.shell;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The options of {@code loadCsv}, each under one name. */
record CsvOptions(Map<String, Object> values) {
    private static final List<String> NOT_DUCKDBS = List.of("replace", "drop_rows", "keep_empty");
    private static final Map<String, String> SYNONYMS = Map.of(
            "sep", "delim",
            "separator", "delim",
            "delimiter", "delim",
            "null", "nullstr",
            "date_format", "dateformat",
            "timestamp_format", "timestampformat",
            "column_types", "types",
            "dtypes", "types",
            "column_names", "names");

    static final CsvOptions NONE = new CsvOptions(Map.of());

    CsvOptions with(Map<String, ?> further) {
        Map<String, Object> all = new HashMap<>(values);
        further.forEach((name, value) -> all.put(SYNONYMS.getOrDefault(name, name), value));
        return new CsvOptions(all);
    }

    Map<String, Object> forDuckDb() {
        Map<String, Object> known = new HashMap<>(values);
        NOT_DUCKDBS.forEach(known::remove);
        return known;
    }

    boolean has(String name) {
        return values.containsKey(name);
    }

    boolean is(String name, boolean value) {
        return text(name, "").equals(String.valueOf(value));
    }

    String text(String name, String otherwise) {
        return values.getOrDefault(name, otherwise).toString();
    }

    /** A single value counts as a list of one. */
    List<?> list(String name) {
        Object value = values.getOrDefault(name, List.of());
        return value instanceof List<?> list ? list : List.of(value);
    }

    Map<?, ?> map(String name) {
        if (values.getOrDefault(name, Map.of()) instanceof Map<?, ?> map) {
            return map;
        }
        throw new IllegalArgumentException("the option " + name + " takes a Map, not " + values.get(name));
    }

    /** The texts that stand for a missing value. */
    List<?> nulls() {
        return has("nullstr") ? list("nullstr") : List.of("");
    }

    /** Whether the caller has settled a column's type, or left it to DuckDB. */
    boolean settlesType(int column, String name) {
        boolean named = values.get("types") instanceof Map<?, ?> types
                ? types.keySet().stream().anyMatch(key -> name.equalsIgnoreCase(key.toString()))
                : column < list("types").size();
        return named || has("columns") || has("auto_type_candidates") || is("all_varchar", true);
    }

    /** A value as the user would type it into the shell. */
    static String source(Object value) {
        return switch (value) {
            case List<?> list -> list.stream().map(CsvOptions::source).collect(joining(", ", "List.of(", ")"));
            case Map<?, ?> map ->
                new TreeMap<Object, Object>(map)
                        .entrySet().stream()
                                .flatMap(entry -> Stream.of(entry.getKey(), entry.getValue()))
                                .map(CsvOptions::source)
                                .collect(joining(", ", "Map.of(", ")"));
            case String text -> text.chars().mapToObj(CsvOptions::escaped).collect(joining("", "\"", "\""));
            default -> value.toString();
        };
    }

    private static String escaped(int character) {
        return switch (character) {
            case '"', '\\' -> "\\" + (char) character;
            default -> character < ' ' ? "\\%03o".formatted(character) : String.valueOf((char) character);
        };
    }
}
