<?xml version="1.0" encoding="UTF-8"?>
<manifest identifier="m{{ ident }}" xmlns="http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1">
  <organizations/>
  <resources>
    <resource identifier="{{ ident }}" type="imsqti_xmlv1p2"><file href="{{ ident }}.xml"/></resource>
    {% for path in pictures %}
    <resource identifier="{{ ident }}p{{ loop.index }}" type="webcontent" href="{{ path }}"><file href="{{ path }}"/></resource>
    {% endfor %}
  </resources>
</manifest>
