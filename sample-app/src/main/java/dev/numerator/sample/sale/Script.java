package dev.numerator.sample.sale;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.script.RedisScript;

/** A Lua script from the resource folder sale. Each returns a list of strings. */
final class Script {

    private final StringRedisTemplate redis;
    private final RedisScript<?> script;

    /** Joins the files into one script. */
    Script(StringRedisTemplate redis, String... files) {
        this.redis = redis;
        this.script = RedisScript.of(Stream.of(files).map(Script::read).collect(Collectors.joining()), List.class);
    }

    @SuppressWarnings("unchecked")
    List<String> run(List<String> keys, Object... arguments) {
        Object[] texts = Stream.of(arguments).map(String::valueOf).toArray();
        return (List<String>) Objects.requireNonNull(redis.execute(script, keys, texts));
    }

    private static String read(String file) {
        try {
            return new ClassPathResource("sale/" + file + ".lua").getContentAsString(StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
