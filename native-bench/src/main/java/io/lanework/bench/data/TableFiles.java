package io.lanework.bench.data;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.lanework.kernels.Column;
import io.lanework.kernels.ColumnType;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Keeps tables of flat columns without nulls in a folder, as they lie in memory. Reading them runs no loop over rows, so it leaves a
 * new JVM as cold as it was.
 */
public final class TableFiles {
    private static final String CATALOG = "catalog";

    private TableFiles() {}

    public static void write(Map<String, Table> tables, Path folder) throws IOException {
        try (DataOutputStream catalog = new DataOutputStream(Files.newOutputStream(folder.resolve(CATALOG)))) {
            catalog.writeInt(tables.size());
            for (Map.Entry<String, Table> table : tables.entrySet()) {
                catalog.writeUTF(table.getKey());
                catalog.writeInt(table.getValue().columnCount());
                for (String name : table.getValue().names()) {
                    Column column = table.getValue().get(name);
                    catalog.writeUTF(name);
                    catalog.writeUTF(column.type().name());
                    write(column.values(), folder.resolve(table.getKey() + "." + name));
                    if (column.type() == ColumnType.BINARY) {
                        write(column.data(), folder.resolve(table.getKey() + "." + name + ".data"));
                    }
                }
            }
        }
    }

    private static void write(MemorySegment bytes, Path path) throws IOException {
        try (FileChannel file = FileChannel.open(path, CREATE_NEW, WRITE)) {
            for (ByteBuffer buffer = bytes.asByteBuffer(); buffer.hasRemaining(); ) {
                file.write(buffer);
            }
        }
    }

    /** Copies the tables to native memory. */
    public static Map<String, Table> read(Path folder, Arena arena) throws IOException {
        Map<String, Table> tables = new LinkedHashMap<>();
        try (DataInputStream catalog = new DataInputStream(Files.newInputStream(folder.resolve(CATALOG)))) {
            for (int tablesLeft = catalog.readInt(); tablesLeft > 0; tablesLeft--) {
                String table = catalog.readUTF();
                List<String> names = new ArrayList<>();
                List<Column> columns = new ArrayList<>();
                for (int columnsLeft = catalog.readInt(); columnsLeft > 0; columnsLeft--) {
                    names.add(catalog.readUTF());
                    String file = table + "." + names.getLast();
                    MemorySegment values = bytes(folder.resolve(file), arena);
                    columns.add(
                            switch (ColumnType.valueOf(catalog.readUTF())) {
                                case INT -> Column.ofInts(values);
                                case LONG -> Column.ofLongs(values);
                                case DOUBLE -> Column.ofDoubles(values);
                                case BINARY -> Column.ofBinary(values, bytes(folder.resolve(file + ".data"), arena));
                                default -> throw new IOException(file + " has a type that no benchmark reads");
                            });
                }
                tables.put(table, new Table(names, columns));
            }
        }
        return tables;
    }

    private static MemorySegment bytes(Path path, Arena arena) throws IOException {
        try (FileChannel file = FileChannel.open(path, READ)) {
            MemorySegment bytes = arena.allocate(file.size(), 64);
            for (ByteBuffer buffer = bytes.asByteBuffer(); buffer.hasRemaining(); ) {
                if (file.read(buffer) < 0) {
                    throw new IOException(path + " has shrunk");
                }
            }
            return bytes;
        }
    }
}
