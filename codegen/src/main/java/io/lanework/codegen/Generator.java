package io.lanework.codegen;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** The build's entry point: expands every template under one folder into another. */
public final class Generator {
    private Generator() {}

    /** Takes the template folder and the output folder. Files that would not change keep their time stamps. */
    public static void main(String[] arguments) throws IOException {
        Path templates = Path.of(arguments[0]);
        Path output = Files.createDirectories(Path.of(arguments[1]));
        Map<Path, String> sources = new HashMap<>();
        for (Path file : filesUnder(templates)) {
            if (!file.toString().endsWith(".java")) {
                continue;
            }
            Path relative = templates.relativize(file);
            new Template(file.getFileName().toString(), withIncludes(file))
                    .expand()
                    .forEach((name, source) ->
                            sources.put(output.resolve(relative).resolveSibling(name), source));
        }
        for (Path file : filesUnder(output)) {
            if (Files.readString(file).equals(sources.get(file))) {
                sources.remove(file);
            } else {
                Files.delete(file);
            }
        }
        for (Map.Entry<Path, String> source : sources.entrySet()) {
            Files.createDirectories(source.getKey().getParent());
            Files.writeString(source.getKey(), source.getValue());
        }
    }

    private static List<String> withIncludes(Path template) throws IOException {
        List<String> lines = new ArrayList<>();
        for (String line : Files.readAllLines(template)) {
            String name = line.replaceFirst("^ *// #include ", "");
            lines.addAll(name.equals(line) ? List.of(line) : Files.readAllLines(template.resolveSibling(name)));
        }
        return lines;
    }

    private static List<Path> filesUnder(Path folder) throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
