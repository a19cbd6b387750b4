package io.lanework.codegen;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One template, and the directives that repeat and select its lines. */
record Template(String name, List<String> lines) {
    private static final Pattern DIRECTIVE = Pattern.compile("\\s*// #(\\w+) ?(.*)");
    private static final Pattern CLASS_NAME = Pattern.compile("(?m)^(?:\\w+ )*class (\\w+)");

    /** Returns the source of each variant by file name. */
    Map<String, String> expand() {
        if (!keyword(0).equals("variants")) {
            throw new IllegalArgumentException(name + " must start with // #variants");
        }
        Map<String, String> sources = new LinkedHashMap<>();
        for (Variables variant : Variables.NONE.combinations(argument(0))) {
            StringBuilder text = new StringBuilder("// Generated from " + name + ". Edit the template.\n");
            append(1, lines.size(), variant, text);
            String source = new Macros(variant).expandFile(text.toString());
            Matcher className = CLASS_NAME.matcher(source);
            if (!className.find() || sources.put(className.group(1) + ".java", source) != null) {
                throw new IllegalArgumentException(name + " must name a different class in each variant");
            }
        }
        return sources;
    }

    private void append(int from, int to, Variables variables, StringBuilder text) {
        for (int line = from; line < to; line++) {
            switch (keyword(line)) {
                case "" -> text.append(variables.substitute(lines.get(line))).append('\n');
                case "for" -> {
                    int end = endOfBlock(line);
                    for (Variables each : variables.combinations(argument(line))) {
                        append(line + 1, end, each, text);
                    }
                    line = end;
                }
                case "if" -> {
                    int middle = endOfBlock(line);
                    int end = keyword(middle).equals("else") ? endOfBlock(middle) : middle;
                    if (variables.satisfy(argument(line))) {
                        append(line + 1, middle, variables, text);
                    } else {
                        append(middle + 1, end, variables, text);
                    }
                    line = end;
                }
                default -> throw new IllegalArgumentException(name + ":" + (line + 1) + ": stray #" + keyword(line));
            }
        }
    }

    /** Finds the {@code #else} or {@code #end} that belongs to the directive on line {@code start}. */
    private int endOfBlock(int start) {
        int depth = 0;
        for (int line = start + 1; line < lines.size(); line++) {
            String keyword = keyword(line);
            if (keyword.equals("if") || keyword.equals("for")) {
                depth++;
            } else if (depth == 0 && !keyword.isEmpty()) {
                return line;
            } else if (keyword.equals("end")) {
                depth--;
            }
        }
        throw new IllegalArgumentException(name + ":" + (start + 1) + ": no #end");
    }

    private String keyword(int line) {
        Matcher directive = DIRECTIVE.matcher(lines.get(line));
        return directive.matches() ? directive.group(1) : "";
    }

    private String argument(int line) {
        return DIRECTIVE.matcher(lines.get(line)).replaceFirst("$2");
    }
}
