package dev.pressrun.agent.volume;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import dev.pressrun.catalog.id.ProductId;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Writes the few small documents of a volume, field by field. Jackson's mapper reads them back, but having it write
 * them too would add a tenth to a pull.
 */
public final class JsonObject {
    private static final JsonFactory JSON = new JsonFactory();

    private final JsonGenerator out;

    @FunctionalInterface
    public interface Content {
        void writeTo(JsonObject object) throws IOException;
    }

    private JsonObject(JsonGenerator out) {
        this.out = out;
    }

    public static byte[] bytes(Content content) throws IOException {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.createGenerator(bytes)) {
            new JsonObject(out).write(content);
        }
        return bytes.toByteArray();
    }

    private JsonObject write(Content content) throws IOException {
        out.writeStartObject();
        content.writeTo(this);
        out.writeEndObject();
        return this;
    }

    public JsonObject text(String name, @Nullable String value) throws IOException {
        out.writeStringField(name, value);
        return this;
    }

    public JsonObject number(String name, @Nullable Long value) throws IOException {
        out.writeObjectField(name, value);
        return this;
    }

    public JsonObject flag(String name, boolean value) throws IOException {
        out.writeBooleanField(name, value);
        return this;
    }

    public JsonObject texts(String name, List<String> values) throws IOException {
        out.writeFieldName(name);
        out.writeArray(values.toArray(String[]::new), 0, values.size());
        return this;
    }

    public JsonObject object(String name, Content content) throws IOException {
        out.writeFieldName(name);
        return write(content);
    }

    /** An object with a field for each product, in order. */
    JsonObject products(String name, Map<ProductId, ? extends Content> products) throws IOException {
        return object(name, all -> {
            for (var product : new TreeMap<ProductId, Content>(products).entrySet()) {
                all.object(product.getKey().value(), product.getValue());
            }
        });
    }

    public JsonObject objects(String name, List<Content> objects) throws IOException {
        out.writeArrayFieldStart(name);
        for (Content object : objects) {
            write(object);
        }
        out.writeEndArray();
        return this;
    }
}
