<?xml version="1.0" encoding="UTF-8"?>
{% macro material(html) %}<material><mattext texttype="text/html">{{ html|forceescape }}</mattext></material>{% endmacro %}
{% macro feedback(name, html) %}<itemfeedback ident="{{ name }}"><flow_mat>{{ material(html) }}</flow_mat></itemfeedback>{% endmacro %}
{% macro show(name, condition) %}<respcondition continue="Yes"><conditionvar>{{ condition|safe }}</conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ name }}"/></respcondition>{% endmacro %}
{% macro equals(value) %}<varequal respident="response1">{{ value }}</varequal>{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ ident }}" title="{{ title }}">
<section ident="root_section">
{% for group in groups %}
<section ident="{{ group.ident }}" title="Lesson {{ group.lesson }}: {{ group.title }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ group.marks }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for question in group.questions %}
<item ident="{{ question.ident }}" title="{{ group.title }}, version {{ loop.index }}">
  <itemmetadata><qtimetadata>
    <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ "multiple_choice" if question.is_choice else "numerical" }}_question</fieldentry></qtimetadatafield>
    <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ group.marks }}</fieldentry></qtimetadatafield>
  </qtimetadata></itemmetadata>
  <presentation>
    {{ material(question.text) }}
    {% if question.is_choice %}
    <response_lid ident="response1" rcardinality="Single"><render_choice>
      {% for answer in question.answers %}
      <response_label ident="{{ 100 + loop.index }}">{{ material(answer.text) }}</response_label>
      {% endfor %}
    </render_choice></response_lid>
    {% else %}
    <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
    {% endif %}
  </presentation>
  <resprocessing>
    <outcomes><decvar varname="SCORE" vartype="Decimal" minvalue="0" maxvalue="100"/></outcomes>
    {{ show("general_fb", "<other/>") }}
    {% for answer in question.answers %}
    {% if question.is_choice and answer.feedback %}
    {{ show((100 + loop.index) ~ "_fb", equals(100 + loop.index)) }}
    {% endif %}
    {% endfor %}
    {% for answer in question.answers %}
    {% if answer.share == 1 %}
    <respcondition continue="No">
      {% if question.is_choice %}
      <conditionvar>{{ equals(100 + loop.index) }}</conditionvar>
      {% else %}
      <conditionvar><or>
        {{ equals(answer.value|trimmed(10)) }}
        <and>
          <vargte respident="response1">{{ (answer.value - answer.margin)|trimmed(10) }}</vargte>
          <varlte respident="response1">{{ (answer.value + answer.margin)|trimmed(10) }}</varlte>
        </and>
      </or></conditionvar>
      {% endif %}
      <setvar varname="SCORE" action="Set">100</setvar>
    </respcondition>
    {% endif %}
    {% endfor %}
    {% if not question.is_choice %}
    {{ show("general_incorrect_fb", "<other/>") }}
    {% endif %}
  </resprocessing>
  {{ feedback("general_fb", question.working) }}
  {% if question.is_choice %}
  {% for answer in question.answers %}
  {% if answer.feedback %}
  {{ feedback((100 + loop.index) ~ "_fb", answer.feedback) }}
  {% endif %}
  {% endfor %}
  {% else %}
  {% set slips %}
  {% for slip in question.answers if slip.share < 1 %}
  <p><strong>If you got {{ slip.text }}:</strong></p>{{ slip.feedback|safe }}
  {% endfor %}
  <p>See lesson {{ group.lesson }}.</p>
  {% endset %}
  {{ feedback("general_incorrect_fb", slips) }}
  {% endif %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
