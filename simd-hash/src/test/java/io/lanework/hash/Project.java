package io.lanework.hash;

import static io.lanework.kernels.ColumnType.BINARY;
import static io.lanework.kernels.ColumnType.INT;
import static io.lanework.kernels.ColumnType.INT128;
import static io.lanework.kernels.ColumnType.LONG;

import io.lanework.kernels.ColumnType;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.BooleanSerializer;
import org.apache.kafka.common.serialization.DoubleSerializer;
import org.apache.kafka.common.serialization.FloatSerializer;
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.common.serialization.LongSerializer;
import org.apache.kafka.common.serialization.ShortSerializer;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.unsafe.types.UTF8String;
import scala.jdk.javaapi.CollectionConverters;

/** Each preset beside the code of the project that it follows. */
enum Project {
    SPARK,
    ICEBERG,
    ICEBERG_DECIMAL,
    KAFKA;

    List<ColumnType> types() {
        return switch (this) {
            case SPARK, KAFKA -> List.of(ColumnType.values());
            case ICEBERG -> List.of(INT, LONG, INT128, BINARY, ColumnType.BYTE, ColumnType.SHORT);
            case ICEBERG_DECIMAL -> List.of(INT, LONG, INT128, ColumnType.BYTE, ColumnType.SHORT);
        };
    }

    HashPartitioner ours(int partitions) {
        return switch (this) {
            case SPARK -> Hashes.sparkPartitioner(partitions);
            case ICEBERG -> Hashes.icebergPartitioner(partitions);
            case ICEBERG_DECIMAL -> Hashes.icebergDecimalPartitioner(partitions);
            case KAFKA -> Hashes.kafkaPartitioner(partitions);
        };
    }

    int[] theirs(List<Sample> key, int partitions) {
        Sample first = key.getFirst();
        IntUnaryOperator partitionOfRow = switch (this) {
            case SPARK -> spark(key, partitions);
            case ICEBERG -> row -> iceberg(first, row, partitions);
            case ICEBERG_DECIMAL ->
                row -> bucket(Types.DecimalType.of(38, 2), new BigDecimal(first.integer(row), 2), partitions);
            case KAFKA -> row -> BuiltInPartitioner.partitionForKey(kafkaKey(first.boxed(row)), partitions);
        };
        return IntStream.range(0, first.size())
                .map(row -> this != SPARK && first.boxed(row) == null ? -1 : partitionOfRow.applyAsInt(row))
                .toArray();
    }

    private static IntUnaryOperator spark(List<Sample> key, int partitions) {
        List<Expression> references = IntStream.range(0, key.size())
                .<Expression>mapToObj(
                        i -> new BoundReference(i, sparkType(key.get(i).type()), true))
                .toList();
        Expression partition = new HashPartitioning(
                        CollectionConverters.asScala(references).toSeq(), partitions)
                .partitionIdExpression();
        return row -> (Integer) partition.eval(new GenericInternalRow(
                key.stream().map(column -> sparkValue(column, row)).toArray()));
    }

    private static DataType sparkType(ColumnType type) {
        return switch (type) {
            case BOOLEAN -> DataTypes.BooleanType;
            case BYTE -> DataTypes.ByteType;
            case SHORT -> DataTypes.ShortType;
            case INT -> DataTypes.IntegerType;
            case LONG -> DataTypes.LongType;
            case FLOAT -> DataTypes.FloatType;
            case DOUBLE -> DataTypes.DoubleType;
            case INT128 -> DataTypes.createDecimalType(38, 2);
            case BINARY -> DataTypes.StringType;
        };
    }

    private static Object sparkValue(Sample column, int row) {
        if (!(column.boxed(row) instanceof byte[] bytes)) {
            return column.boxed(row);
        }
        return column.type() == BINARY
                ? UTF8String.fromBytes(bytes)
                : Decimal.apply(new BigDecimal(column.integer(row), 2));
    }

    private static int iceberg(Sample column, int row, int buckets) {
        ByteBuffer bytes = ByteBuffer.wrap(column.rows().get(row));
        return switch (column.type()) {
            case BYTE, SHORT, INT -> bucket(Types.IntegerType.get(), ((Number) column.boxed(row)).intValue(), buckets);
            case LONG -> bucket(Types.LongType.get(), column.boxed(row), buckets);
            case INT128 -> bucket(Types.UUIDType.get(), new UUID(bytes.getLong(), bytes.getLong()), buckets);
            default -> bucket(Types.BinaryType.get(), bytes, buckets);
        };
    }

    private static int bucket(Type type, Object value, int buckets) {
        return Transforms.bucket(buckets).bind(type).apply(value);
    }

    private static byte[] kafkaKey(Object value) {
        return switch (value) {
            case Boolean truth -> new BooleanSerializer().serialize("", truth);
            case Byte number -> new byte[] {number};
            case Short number -> new ShortSerializer().serialize("", number);
            case Integer number -> new IntegerSerializer().serialize("", number);
            case Long number -> new LongSerializer().serialize("", number);
            case Float number -> new FloatSerializer().serialize("", number);
            case Double number -> new DoubleSerializer().serialize("", number);
            default -> (byte[]) value;
        };
    }
}
