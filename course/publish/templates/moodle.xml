<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for group in groups %}
<question type="category"><category><text>{{ category(group) }}</text></category></question>
{% for question in group.questions %}
<question type="{{ 'multichoice' if question.is_choice else 'numerical' }}">
  <name><text>{{ group.title }}, version {{ loop.index }}</text></name>
  <questiontext format="html">
    <text>{{ question.text }}</text>
    {% for name, png in question.pictures.items() %}
    <file name="{{ name }}" path="/" encoding="base64">{{ base64(png) }}</file>
    {% endfor %}
  </questiontext>
  <generalfeedback format="html"><text>{{ question.working }}</text></generalfeedback>
  <defaultgrade>{{ group.marks }}</defaultgrade>
  {% if question.is_choice %}
  <single>true</single>
  <shuffleanswers>true</shuffleanswers>
  <answernumbering>abc</answernumbering>
  {% endif %}
  {% for answer in question.answers %}
  {% if question.is_choice %}
  <answer fraction="{{ (100 * answer.share)|points }}" format="html">
    <text>{{ answer.text }}</text>
  {% else %}
  <answer fraction="{{ (100 * answer.share)|points }}">
    <text>{{ answer.value|trimmed(10) }}</text>
    <tolerance>{{ answer.margin|trimmed }}</tolerance>
  {% endif %}
    <feedback format="html"><text>{{ answer.feedback }}</text></feedback>
  </answer>
  {% endfor %}
  {% if not question.is_choice %}
  <answer fraction="0">
    <text>*</text>
    <feedback format="html"><text>That matches none of the usual slips. See lesson {{ group.lesson }}.</text></feedback>
  </answer>
  {% endif %}
</question>
{% endfor %}
{% endfor %}
</quiz>
