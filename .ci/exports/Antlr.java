import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.antlr.v4.Tool;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ParserInterpreter;
import org.antlr.v4.tool.ANTLRMessage;
import org.antlr.v4.tool.DefaultToolListener;
import org.antlr.v4.tool.Grammar;

/**
 * ANTLR's interpreter as a server, since Java is slow to start. Each line is a grammar's path and
 * some texts in hexadecimal UTF-8, between tabs. Its answer is a 0 or 1 for each, or the errors.
 */
class Antlr {
    public static void main(String[] arguments) throws Exception {
        BufferedReader lines = new BufferedReader(new InputStreamReader(System.in));
        for (String line; (line = lines.readLine()) != null; ) {
            System.out.println(answer(line.split("\t", -1)));
        }
    }

    static String answer(String[] fields) {
        List<ANTLRMessage> errors = new ArrayList<>();
        Tool tool = new Tool();
        tool.grammarEncoding = "UTF-8";
        tool.addListener(new DefaultToolListener(tool) {
            @Override public void error(ANTLRMessage message) { errors.add(message); }
            @Override public void warning(ANTLRMessage message) {}
        });
        Grammar grammar = tool.loadGrammar(fields[0]);
        if (!errors.isEmpty()) {
            return errors.toString().replace('\n', ' ');
        }
        StringBuilder answers = new StringBuilder();
        for (int index = 1; index < fields.length; index++) {
            String text = new String(HexFormat.of().parseHex(fields[index]), StandardCharsets.UTF_8);
            ParserInterpreter parser = grammar.createParserInterpreter(
                new CommonTokenStream(grammar.createLexerInterpreter(CharStreams.fromString(text))));
            parser.removeErrorListeners();
            parser.parse(grammar.getRule("start").index);
            answers.append(parser.getNumberOfSyntaxErrors() == 0 ? '1' : '0');
        }
        return answers.toString();
    }
}
